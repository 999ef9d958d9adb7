// pipeline: builtin.module(transform-interpreter)
// stage: source
// verdict: declined
// cause: the tile of the pack has no vector size
func.func @compute(%from: tensor<2x4xi32>, %to: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %r = linalg.pack %from inner_dims_pos = [1] inner_tiles = [2] into %to : tensor<2x4xi32> -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [2, 2] : !transform.any_op
    transform.yield
  }
}
