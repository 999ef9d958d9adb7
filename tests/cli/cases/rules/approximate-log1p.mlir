// pipeline: convert-math-to-llvm
// stage: source
// verdict: agree
// cause: an option that is on by default allows log(1 + x)
func.func @f(%x: f32) -> f32 {
  %y = math.log1p %x : f32
  return %y : f32
}
