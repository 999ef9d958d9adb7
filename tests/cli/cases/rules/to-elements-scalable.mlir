// pipeline: builtin.module(func.func(lower-vector-to-from-elements-to-shuffle-tree))
// stage: source
// verdict: unsupported
// cause: vector.to_elements is documented not to support scalable vectors
func.func @compute(%v: vector<[2]xf32>) -> vector<1xf32> {
  %lanes:2 = vector.to_elements %v : vector<[2]xf32>
  %r = vector.from_elements %lanes#1 : vector<1xf32>
  return %r : vector<1xf32>
}
