func.func @compute(%arg0: tensor<4x8xi32>, %arg1: tensor<4x2x2x2xi32>) -> (tensor<4x8xi32>, tensor<4x2x2x2xi32>, tensor<4x1x2x2xi32>, tensor<4x1x2x1xi32>) {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<29> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<4x8xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<4x8xi32>
  %5 = tosa.sub %arg1, %arg1 : (tensor<4x2x2x2xi32>, tensor<4x2x2x2xi32>) -> tensor<4x2x2x2xi32>
  %6 = tosa.add %5, %arg1 : (tensor<4x2x2x2xi32>, tensor<4x2x2x2xi32>) -> tensor<4x2x2x2xi32>
  %7 = tosa.add %6, %6 : (tensor<4x2x2x2xi32>, tensor<4x2x2x2xi32>) -> tensor<4x2x2x2xi32>
  %8 = "tosa.const"() <{values = dense<[[[[2, -2147483648], [2147483647, 2147483646]], [[2147483647, -2147483648], [-2147483648, 511]]], [[[16383, -1], [-2147483648, 2147483646]], [[536870912, 31], [33554433, -1]]], [[[2, -1], [2147483646, -2147483647]], [[-2147483648, -2147483648], [-2147483648, 2147483646]]], [[[-1, 0], [2147483646, 0]], [[513, 134217727], [1048577, -1]]]]> : tensor<4x2x2x2xi32>}> : () -> tensor<4x2x2x2xi32>
  %9 = tosa.reduce_min %8 {axis = 1 : i32} : (tensor<4x2x2x2xi32>) -> tensor<4x1x2x2xi32>
  %10 = tosa.reduce_product %9 {axis = 3 : i32} : (tensor<4x1x2x2xi32>) -> tensor<4x1x2x1xi32>
  return %4, %7, %9, %10 : tensor<4x8xi32>, tensor<4x2x2x2xi32>, tensor<4x1x2x2xi32>, tensor<4x1x2x1xi32>
}
