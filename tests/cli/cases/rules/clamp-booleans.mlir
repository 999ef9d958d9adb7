// pipeline: canonicalize
// stage: source
// verdict: lowering
// cause: false is less than true, so the clamp does nothing; tosa-to-linalg reads the bounds as signed
func.func @f(%x: tensor<2xi1>) -> tensor<2xi1> {
  %r = tosa.clamp %x {min_val = false, max_val = true} : (tensor<2xi1>) -> tensor<2xi1>
  return %r : tensor<2xi1>
}
