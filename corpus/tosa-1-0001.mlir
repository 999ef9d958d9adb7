func.func @compute(%arg0: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi8>) {
  %0 = "tosa.const"() <{values = dense<7> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %1 = tosa.logical_left_shift %arg0, %0 : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %2 = "tosa.const"() <{values = dense<[2147483647, 1226889684]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %3 = "tosa.const"() <{values = dense<[29, 36]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %5 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = tosa.rescale %1, %2, %3, %4, %5 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<2x2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x2xi8>
  return %1, %6 : tensor<2x2xi32>, tensor<2x2xi8>
}
