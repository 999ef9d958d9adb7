// pipeline: fold-memref-alias-ops
// stage: source
// verdict: agree
// cause: the start moves into a row below 0, and the addresses stay the same
func.func @f(%m: memref<2x1xi8>, %k: vector<2xi1>, %v: vector<2xi8>) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x1xi8> into memref<2xi8>
  %before = arith.constant -1 : index
  vector.maskedstore %flat[%before], %k, %v : memref<2xi8>, vector<2xi1>, vector<2xi8>
  return
}
