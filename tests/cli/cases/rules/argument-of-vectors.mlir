// pipeline: convert-to-llvm
// stage: source
// verdict: agree
// cause: a buffer of vectors is aligned for them
func.func @compute(%m: memref<2xvector<4xi32>>) -> vector<4xi32> {
  %one = arith.constant 1 : index
  %v = memref.load %m[%one] : memref<2xvector<4xi32>>
  return %v : vector<4xi32>
}
