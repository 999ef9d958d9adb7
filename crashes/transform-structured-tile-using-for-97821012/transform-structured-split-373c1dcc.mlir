#map = affine_map<(d0) -> (d0 floordiv 2)>
#map1 = affine_map<(d0) -> (d0)>
func.func @f(%arg0: tensor<2xi32>, %arg1: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
func.func @main() -> tensor<3xi32> {
  %cst = arith.constant dense<[1, 2]> : tensor<2xi32>
  %cst_0 = arith.constant dense<0> : tensor<3xi32>
  %0 = call @f(%cst, %cst_0) : (tensor<2xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.split %0 after 1  {dimension = 0 : i64} : !transform.any_op
    transform.yield 
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      transform: "transform.structured.split",
      stage: "source",
      stage_passes: "0",
      seed: "0"
    }
  }
#-}
