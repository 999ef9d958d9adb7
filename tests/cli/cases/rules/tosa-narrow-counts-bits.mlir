// pipeline: tosa-narrow-i64-to-i32{aggressive-rewrite}
// stage: source
// verdict: unsupported
// cause: the option narrows an op even where its result depends on the width
func.func @f(%x: tensor<2xi64>) -> tensor<2xi64> {
  %zeros = tosa.clz %x : (tensor<2xi64>) -> tensor<2xi64>
  return %zeros : tensor<2xi64>
}
