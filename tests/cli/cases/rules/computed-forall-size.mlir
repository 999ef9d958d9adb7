// pipeline: transform-interpreter
// stage: source
// verdict: agree
// cause: a size that the program computes must be valid
func.func @f(%a: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %size = arith.addi %n, %n : index
  %r = linalg.add ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %size = transform.structured.match ops{["arith.addi"]} filter_result_type = index in %root : (!transform.any_op) -> !transform.any_op
    %p:2 = transform.structured.tile_using_forall %op tile_sizes [%size] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
