func.func @compute(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1x3xf32>, %arg2: f32) -> (tensor<1x1x3xf32>, tensor<1x1x3xf32>) {
  %cst = arith.constant 6.250000e+00 : f32
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = tensor.empty() : tensor<1x1x1xf32>
  %inserted_slice = tensor.insert_slice %arg0 into %0[0, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1xf32> into tensor<1x1x1xf32>
  %inserted_slice_0 = tensor.insert_slice %inserted_slice into %arg1[0, 0, 2] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xf32> into tensor<1x1x3xf32>
  %1 = tensor.empty() : tensor<1x1x3xf32>
  %2 = linalg.abs ins(%inserted_slice_0 : tensor<1x1x3xf32>) outs(%1 : tensor<1x1x3xf32>) -> tensor<1x1x3xf32>
  %inserted = tensor.insert %cst into %2[%c0, %c0, %c0] : tensor<1x1x3xf32>
  %inserted_1 = tensor.insert %arg2 into %arg1[%c0, %c0, %c2] : tensor<1x1x3xf32>
  return %inserted, %inserted_1 : tensor<1x1x3xf32>, tensor<1x1x3xf32>
}
