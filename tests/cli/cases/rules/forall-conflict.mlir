// pipeline: one-shot-bufferize{bufferize-function-boundaries}
// stage: source
// verdict: agree
// cause: the threads conflict before the pass as they do after it
// Both threads write element 0. Only element 1 is used.
func.func @f(%t: tensor<2xi32>, %part: tensor<1xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[0] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  %e = tensor.extract %r[%c1] : tensor<2xi32>
  return %e : i32
}
