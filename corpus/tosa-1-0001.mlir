func.func @compute(%arg0: tensor<2x2x2xi32>) -> tensor<1x2x2xi32> {
  %0 = "tosa.const"() <{values = dense<14847> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = "tosa.const"() <{values = dense<16> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = tosa.rescale %arg0, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2x2x2xi32>, tensor<1xi16>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2x2x2xi32>
  %5 = tosa.reduce_sum %4 {axis = 0 : i32} : (tensor<2x2x2xi32>) -> tensor<1x2x2xi32>
  return %5 : tensor<1x2x2xi32>
}
