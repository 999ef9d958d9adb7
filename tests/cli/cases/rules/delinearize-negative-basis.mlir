// pipeline: builtin.module(lower-affine)
// stage: source
// verdict: undefined
// cause: a basis that is not positive is undefined, even if no result is observed
func.func @compute(%i: index) {
  %size = arith.constant -1 : index
  %digits:3 = affine.delinearize_index %i into (2, 5, %size) : index, index, index
  return
}
