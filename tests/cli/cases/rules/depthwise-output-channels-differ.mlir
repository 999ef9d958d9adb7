// pipeline: builtin.module(func.func(tosa-to-linalg-named))
// stage: source
// verdict: unsupported
// cause: the weights give four channels and the result has three, which the verifier misses
func.func @compute(%x: tensor<1x1x1x2xf32>, %w: tensor<1x1x2x2xf32>, %bias: tensor<1xf32>) -> tensor<1x1x1x3xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = tosa.depthwise_conv2d %x, %w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x2xf32>, tensor<1x1x2x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x3xf32>
  return %r : tensor<1x1x1x3xf32>
}
