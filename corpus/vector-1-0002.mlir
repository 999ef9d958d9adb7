func.func @compute(%arg0: tensor<2x2x3xi64>, %arg1: i64) -> (vector<2x4x1xi64>, vector<2x4x1xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant dense<[[[2], [3], [4], [6]], [[1], [2], [5], [6]]]> : vector<2x4x1xi64>
  %0 = vector.transfer_read %arg0[%c0, %c0, %c1], %arg1 {in_bounds = [true, true]} : tensor<2x2x3xi64>, vector<2x2xi64>
  %1 = vector.broadcast %0 : vector<2x2xi64> to vector<2x2x2xi64>
  %2 = vector.shape_cast %1 : vector<2x2x2xi64> to vector<2x4x1xi64>
  %3 = vector.interleave %2, %cst : vector<2x4x1xi64> -> vector<2x4x2xi64>
  %res1, %res2 = vector.deinterleave %3 : vector<2x4x2xi64> -> vector<2x4x1xi64>
  return %res1, %res2 : vector<2x4x1xi64>, vector<2x4x1xi64>
}
