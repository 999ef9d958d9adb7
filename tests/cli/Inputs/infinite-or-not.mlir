// The exponential may be infinite, so the decomposition's NaN is one of several
// values until a later pass makes it exact.
func.func @main() -> tensor<1x3x1x1xf16> {
  %x = arith.constant dense<11.25> : tensor<1x2x1x1xf16>
  %weight = arith.constant dense<0.0> : tensor<1x1x1x1xf16>
  %r = call @compute(%x, %weight) : (tensor<1x2x1x1xf16>, tensor<1x1x1x1xf16>) -> tensor<1x3x1x1xf16>
  return %r : tensor<1x3x1x1xf16>
}
func.func @compute(%x: tensor<1x2x1x1xf16>, %weight: tensor<1x1x1x1xf16>) -> tensor<1x3x1x1xf16> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %e = tosa.exp %x : (tensor<1x2x1x1xf16>) -> tensor<1x2x1x1xf16>
  %r = tosa.transpose_conv2d %e, %weight, %zero, %zero, %zero
      {acc_type = f16, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 1>}
      : (tensor<1x2x1x1xf16>, tensor<1x1x1x1xf16>, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x3x1x1xf16>
  return %r : tensor<1x3x1x1xf16>
}
