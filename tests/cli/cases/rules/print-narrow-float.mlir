// pipeline: convert-arith-to-apfloat
// stage: source
// verdict: agree
// cause: a float of 8 bits is printed through printApFloat
func.func @f() {
  %x = arith.constant 0.5 : f8E5M2
  %y = func.call @id(%x) : (f8E5M2) -> f8E5M2
  %p = arith.mulf %x, %y : f8E5M2
  vector.print %p : f8E5M2
  return
}
func.func @id(%x: f8E5M2) -> f8E5M2 { return %x : f8E5M2 }
