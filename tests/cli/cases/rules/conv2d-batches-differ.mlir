// pipeline: builtin.module(func.func(tosa-to-linalg-named))
// stage: source
// verdict: unsupported
// cause: the input has two batches and the result has three, which the verifier misses
func.func @compute(%x: tensor<2x1x1x1xf32>, %w: tensor<1x1x1x1xf32>, %bias: tensor<1xf32>) -> tensor<3x1x1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = tosa.conv2d %x, %w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<2x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3x1x1x1xf32>
  return %r : tensor<3x1x1x1xf32>
}
