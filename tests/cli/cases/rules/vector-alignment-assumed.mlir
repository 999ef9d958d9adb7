// pipeline: convert-vector-to-llvm{use-vector-alignment}
// stage: source
// verdict: declined
// cause: the option is for accesses that are known to be aligned
func.func @f(%m: memref<9xf32>) -> vector<4xf32> {
  %c1 = arith.constant 1 : index
  %v = vector.load %m[%c1] : memref<9xf32>, vector<4xf32>
  return %v : vector<4xf32>
}
