// pipeline: arith-expand
// stage: source
// verdict: agree
// cause: an open value stays open when it is rounded to a type without infinities
func.func @compute(%x: f16) -> (f8E4M3FN, f16) {
  %scale = arith.constant -1.0 : f32
  %open = arith.scaling_extf %x, %scale : f16, f32 to f32
  %narrow = arith.truncf %open upward : f32 to f8E4M3FN
  return %narrow, %x : f8E4M3FN, f16
}
