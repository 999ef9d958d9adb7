// pipeline: test-vector-gather-lowering
// stage: source
// verdict: agree
// cause: an index may vary only within its row
func.func @f(%t: tensor<2x2xi32>, %i: vector<1xindex>, %p: vector<1xi32>) -> vector<1xi32> {
  %c0 = arith.constant 0 : index
  %m = arith.constant dense<true> : vector<1xi1>
  %r = vector.gather %t[%c0, %c0][%i], %m, %p : tensor<2x2xi32>, vector<1xindex>, vector<1xi1>, vector<1xi32> into vector<1xi32>
  return %r : vector<1xi32>
}
