func.func @compute(%arg0: tensor<2x3x2xf32>, %arg1: tensor<1x1x1xf32>, %arg2: tensor<1x7x6xi8>, %arg3: tensor<1x4x6xi8>) -> (tensor<2x3x2xf32>, tensor<1x4x6xi8>) {
  %inserted_slice = tensor.insert_slice %arg1 into %arg0[0, 2, 0] [1, 1, 1] [3, 3, 2] : tensor<1x1x1xf32> into tensor<2x3x2xf32>
  %0 = tensor.empty() : tensor<3xi8>
  %1 = linalg.pooling_nwc_max_unsigned {dilations = dense<1> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} ins(%arg2, %0 : tensor<1x7x6xi8>, tensor<3xi8>) outs(%arg3 : tensor<1x4x6xi8>) -> tensor<1x4x6xi8>
  return %inserted_slice, %1 : tensor<2x3x2xf32>, tensor<1x4x6xi8>
}
