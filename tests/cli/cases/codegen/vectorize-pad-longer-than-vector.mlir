// pipeline: builtin.module(transform-interpreter)
// stage: source
// verdict: declined
// cause: the result has 4 elements, though its type does not say so
func.func @compute(%t: tensor<3xi32>, %x: i32) -> tensor<?xi32> {
  %one = arith.constant 1 : index
  %r = tensor.pad %t low[0] high[%one] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<3xi32> to tensor<?xi32>
  return %r : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [3] : !transform.any_op
    transform.yield
  }
}
