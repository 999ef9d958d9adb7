func.func @compute(%arg0: tensor<2x4x5x2xi32>, %arg1: tensor<2x2x2x2xi32>, %arg2: tensor<2x2x2x2xi32>, %arg3: index, %arg4: tensor<3xi32>) -> (tensor<3x4x2x4xi32>, i32, tensor<3x1xi32>) {
  %c2_i32 = arith.constant 2 : i32
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = tensor.empty() : tensor<2x2x2x3xi32>
  %1 = linalg.fill ins(%c2_i32 : i32) outs(%0 : tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32>
  %padded = tensor.pad %1 low[0, 0, 0, 0] high[1, 2, 0, 1] {
  ^bb0(%arg5: index, %arg6: index, %arg7: index, %arg8: index):
    tensor.yield %c2_i32 : i32
  } : tensor<2x2x2x3xi32> to tensor<3x4x2x4xi32>
  %2 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[1, 2]> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<2x4x5x2xi32>, tensor<2x2x2x2xi32>) outs(%arg2 : tensor<2x2x2x2xi32>) -> tensor<2x2x2x2xi32>
  %3 = arith.remui %arg3, %c2 : index
  %extracted = tensor.extract %2[%c0, %c0, %3, %c0] : tensor<2x2x2x2xi32>
  %expanded = tensor.expand_shape %arg4 [[0, 1]] output_shape [3, 1] : tensor<3xi32> into tensor<3x1xi32>
  return %padded, %extracted, %expanded : tensor<3x4x2x4xi32>, i32, tensor<3x1xi32>
}
