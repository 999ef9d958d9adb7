// pipeline: builtin.module(canonicalize)
// stage: source
// verdict: agree
// cause: beside a pointer, a vector of two dimensions keeps its type, and is not taken for its rows
func.func @compute(%row: vector<2xf64>, %pointer: !llvm.ptr, %x: f64) -> (vector<3x2xf64>, vector<f64>, f64) {
  llvm.store %x, %pointer : f64, !llvm.ptr
  %rows = vector.broadcast %row : vector<2xf64> to vector<3x2xf64>
  %point = vector.broadcast %x : f64 to vector<f64>
  %element = vector.extract %rows[2, 1] : f64 from vector<3x2xf64>
  return %rows, %point, %element : vector<3x2xf64>, vector<f64>, f64
}
