func.func @compute(%arg0: tensor<1x1x1x1xf32>, %arg1: f32, %arg2: tensor<1x2xf32>, %arg3: f64, %arg4: tensor<4x4xf32>) -> (tensor<1x2x3x3xf32>, tensor<4x6xf64>, tensor<16xf32>) {
  %cst = arith.constant dense<[[1.250000e+00], [-1.500000e+01], [-4.250000e+00]]> : tensor<3x1xf32>
  %cst_0 = arith.constant -0.000000e+00 : f64
  %cst_1 = arith.constant 1.750000e+00 : f64
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %cst_2 = arith.constant dense<[[1.025000e+01, 1.050000e+01, 1.375000e+01, 1.450000e+01], [6.000000e+00, 1.500000e+01, -1.500000e+01, -1.575000e+01], [5.000000e+00, 1.000000e+01, 1.025000e+01, -1.450000e+01], [-8.750000e+00, -1.000000e+00, -1.075000e+01, -6.500000e+00]]> : tensor<4x4xf32>
  %padded = tensor.pad %arg0 low[0, 0, 0, 0] high[0, 1, 2, 2] {
  ^bb0(%arg5: index, %arg6: index, %arg7: index, %arg8: index):
    tensor.yield %arg1 : f32
  } : tensor<1x1x1x1xf32> to tensor<1x2x3x3xf32>
  %concat = tensor.concat dim(0) %padded : (tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %from_elements = tensor.from_elements %arg3, %arg3, %arg3, %arg3, %arg3, %arg3 : tensor<3x2xf64>
  %0 = linalg.matmul ins(%cst, %arg2 : tensor<3x1xf32>, tensor<1x2xf32>) outs(%from_elements : tensor<3x2xf64>) -> tensor<3x2xf64>
  %padded_3 = tensor.pad %0 low[1, 2] high[0, 2] {
  ^bb0(%arg5: index, %arg6: index):
    tensor.yield %cst_0 : f64
  } : tensor<3x2xf64> to tensor<4x6xf64>
  %inserted = tensor.insert %cst_1 into %padded_3[%c0, %c2] : tensor<4x6xf64>
  %inserted_slice = tensor.insert_slice %cst_2 into %arg4[0, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x4xf32>
  %collapsed = tensor.collapse_shape %inserted_slice [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
  return %concat, %inserted, %collapsed : tensor<1x2x3x3xf32>, tensor<4x6xf64>, tensor<16xf32>
}
