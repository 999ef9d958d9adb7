func.func @compute(%arg0: tensor<4x8xi32>, %arg1: tensor<1x1x1x1x1xi32>, %arg2: tensor<1x1x1x1x1xi32>, %arg3: tensor<1x1xi32>) -> (tensor<4x8xi32>, tensor<1x1x1x1x1xi32>, tensor<1x1xi32>) {
  %0 = "tosa.const"() <{values = dense<[[0, 9, 14, 11, 10, 29, 16, 20], [0, 0, 2, 0, 31, 31, 3, 31], [31, 28, 25, 0, 23, 0, 30, 20], [31, 0, 31, 0, 19, 31, 0, 3]]> : tensor<4x8xi32>}> : () -> tensor<4x8xi32>
  %1 = tosa.logical_right_shift %arg0, %0 : (tensor<4x8xi32>, tensor<4x8xi32>) -> tensor<4x8xi32>
  %2 = "tosa.const"() <{values = dense<7> : tensor<1x1x1x1x1xi32>}> : () -> tensor<1x1x1x1x1xi32>
  %3 = tosa.logical_right_shift %arg1, %2 : (tensor<1x1x1x1x1xi32>, tensor<1x1x1x1x1xi32>) -> tensor<1x1x1x1x1xi32>
  %4 = tosa.sub %3, %arg2 : (tensor<1x1x1x1x1xi32>, tensor<1x1x1x1x1xi32>) -> tensor<1x1x1x1x1xi32>
  %5 = tosa.reduce_max %arg3 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<1x1xi32>) -> tensor<1x1xi32>
  %6 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %7 = "tosa.const"() <{values = dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %8 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst = arith.constant dense<0> : tensor<1xi32>
  %9 = tosa.rescale %5, %6, %7, %8, %cst {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<1x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x1xi32>
  return %1, %4, %9 : tensor<4x8xi32>, tensor<1x1x1x1x1xi32>, tensor<1x1xi32>
}
