// pipeline: transform-interpreter
// stage: source
// verdict: agree
// cause: a sum of no terms may turn -0.0 into 0.0
func.func @f(%a: tensor<4xf32>, %n: index) -> tensor<f32> {
  %z = arith.constant dense<-0.0> : tensor<f32>
  %c0 = affine.min affine_map<()[s] -> (s, 2)>()[%n]
  %s = tensor.extract_slice %a[0] [%c0] [1] : tensor<4xf32> to tensor<?xf32>
  %r = linalg.dot ins(%s, %s : tensor<?xf32>, tensor<?xf32>) outs(%z : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.dot"]} in %root : (!transform.any_op) -> !transform.any_op
    %p:3 = transform.structured.pad %op pad_to_multiple_of [2] {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32], padding_dimensions = [0]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
