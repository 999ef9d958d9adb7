// pipeline: arm-sme-vector-legalization
// stage: source
// verdict: unsupported
// cause: a legalization may split a vector argument into tiles
func.func @f(%v: vector<[8]x[4]xi32>) -> vector<[8]x[4]xi32> {
  return %v : vector<[8]x[4]xi32>
}
