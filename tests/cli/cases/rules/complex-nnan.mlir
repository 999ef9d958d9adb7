// pipeline: convert-complex-to-standard
// stage: source
// verdict: agree
// cause: under nnan a NaN is poison for a complex op, as it is for its parts
func.func @f(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %s = complex.sub %w, %z fastmath<nnan> : complex<f32>
  return %s : complex<f32>
}
