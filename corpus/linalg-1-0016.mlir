func.func @compute(%arg0: tensor<1x3x2x5xi32>, %arg1: i32) -> (tensor<1x3x2x5xi32>, tensor<1x1x1x1x3xi32>) {
  %c3_i32 = arith.constant 3 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %cast = tensor.cast %arg0 : tensor<1x3x2x5xi32> to tensor<1x?x?x5xi32>
  %splat = tensor.splat %c3_i32 : tensor<1x3x2x5xi32>
  %cast_0 = tensor.cast %splat : tensor<1x3x2x5xi32> to tensor<?x?x2x5xi32>
  %dim = tensor.dim %arg0, %c0 : tensor<1x3x2x5xi32>
  %dim_1 = tensor.dim %arg0, %c1 : tensor<1x3x2x5xi32>
  %inserted_slice = tensor.insert_slice %cast_0 into %cast[%c0, %c0, %c0, %c0] [%dim, %dim_1, 2, 5] [1, 1, 1, 1] : tensor<?x?x2x5xi32> into tensor<1x?x?x5xi32>
  %dim_2 = tensor.dim %arg0, %c0 : tensor<1x3x2x5xi32>
  %dim_3 = tensor.dim %arg0, %c1 : tensor<1x3x2x5xi32>
  %dim_4 = tensor.dim %arg0, %c2 : tensor<1x3x2x5xi32>
  %dim_5 = tensor.dim %arg0, %c1 : tensor<1x3x2x5xi32>
  %0 = tensor.empty(%dim_2, %dim_3, %dim_4, %dim_5) : tensor<?x?x?x?xi32>
  %1 = linalg.fill ins(%arg1 : i32) outs(%0 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  %cast_6 = tensor.cast %1 : tensor<?x?x?x?xi32> to tensor<1x?x?x?xi32>
  %dim_7 = tensor.dim %arg0, %c1 : tensor<1x3x2x5xi32>
  %dim_8 = tensor.dim %arg0, %c2 : tensor<1x3x2x5xi32>
  %dim_9 = tensor.dim %arg0, %c1 : tensor<1x3x2x5xi32>
  %dim_10 = tensor.dim %arg0, %c0 : tensor<1x3x2x5xi32>
  %dim_11 = tensor.dim %arg0, %c0 : tensor<1x3x2x5xi32>
  %inserted_slice_12 = tensor.insert_slice %cast_6 into %inserted_slice[0, 0, 0, 0] [1, %dim_7, %dim_8, %dim_9] [1, 1, %dim_10, %dim_11] : tensor<1x?x?x?xi32> into tensor<1x?x?x5xi32>
  %2 = tensor.empty() : tensor<1x1x6x1x3xi32>
  %3 = linalg.fill ins(%arg1 : i32) outs(%2 : tensor<1x1x6x1x3xi32>) -> tensor<1x1x6x1x3xi32>
  %cast_13 = tensor.cast %3 : tensor<1x1x6x1x3xi32> to tensor<?x?x6x1x?xi32>
  %dim_14 = tensor.dim %inserted_slice, %c0 : tensor<1x?x?x5xi32>
  %dim_15 = tensor.dim %inserted_slice, %c1 : tensor<1x?x?x5xi32>
  %4 = tensor.empty(%c6, %dim_14, %dim_15) : tensor<1x?x?x?xi32>
  %5 = linalg.fill ins(%arg1 : i32) outs(%4 : tensor<1x?x?x?xi32>) -> tensor<1x?x?x?xi32>
  %cast_16 = tensor.cast %5 : tensor<1x?x?x?xi32> to tensor<1x?x1x?xi32>
  %6 = tensor.empty() : tensor<1x1x1x1x3xi32>
  %7 = linalg.fill ins(%arg1 : i32) outs(%6 : tensor<1x1x1x1x3xi32>) -> tensor<1x1x1x1x3xi32>
  %8 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<1> : tensor<3xi64>, strides = dense<1> : tensor<3xi64>} ins(%cast_13, %cast_16 : tensor<?x?x6x1x?xi32>, tensor<1x?x1x?xi32>) outs(%7 : tensor<1x1x1x1x3xi32>) -> tensor<1x1x1x1x3xi32>
  %cast_17 = tensor.cast %inserted_slice_12 : tensor<1x?x?x5xi32> to tensor<1x3x2x5xi32>
  return %cast_17, %8 : tensor<1x3x2x5xi32>, tensor<1x1x1x1x3xi32>
}
