func.func private @callee0(%arg0: tensor<?xf16>, %arg1: tensor<?xf16>) -> (tensor<?xf16>, tensor<?xi1>) {
  %0 = tosa.clamp %arg0 {max_val = 1.200000e+01 : f16, min_val = 1.250000e-01 : f16} : (tensor<?xf16>) -> tensor<?xf16>
  %1 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<2xf16>}> : () -> tensor<2xf16>
  %2 = tosa.pow %0, %1 : (tensor<?xf16>, tensor<2xf16>) -> tensor<?xf16>
  %3 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<2xf16>}> : () -> tensor<2xf16>
  %4 = tosa.equal %2, %3 : (tensor<?xf16>, tensor<2xf16>) -> tensor<?xi1>
  return %arg1, %4 : tensor<?xf16>, tensor<?xi1>
}
func.func @compute() -> (tensor<?xf16>, tensor<?xi8>) {
  %0 = "tosa.const"() <{values = dense<[0xFC00, 0x7C00]> : tensor<2xf16>}> : () -> tensor<2xf16>
  %cast = tensor.cast %0 : tensor<2xf16> to tensor<?xf16>
  %1 = "tosa.const"() <{values = dense<[-1.475000e+01, -1.150000e+01]> : tensor<2xf16>}> : () -> tensor<2xf16>
  %cast_0 = tensor.cast %1 : tensor<2xf16> to tensor<?xf16>
  %2:2 = call @callee0(%cast, %cast_0) : (tensor<?xf16>, tensor<?xf16>) -> (tensor<?xf16>, tensor<?xi1>)
  %3 = tosa.cast %2#1 : (tensor<?xi1>) -> tensor<?xi8>
  %4 = "tosa.const"() <{values = dense<32767> : tensor<1xi16>}> : () -> tensor<1xi16>
  %5 = "tosa.const"() <{values = dense<20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %7 = "tosa.const"() <{values = dense<-2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %8 = tosa.rescale %3, %4, %5, %6, %7 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<?xi8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<?xi8>
  %9 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %10 = tosa.arithmetic_right_shift %8, %9 {round = false} : (tensor<?xi8>, tensor<1xi8>) -> tensor<?xi8>
  return %2#0, %10 : tensor<?xf16>, tensor<?xi8>
}
