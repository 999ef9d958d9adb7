#map = affine_map<(d0, d1) -> (-d1 + 12, d1)>
#map1 = affine_map<(d0, d1) -> (d1, d0)>
func.func @compute(%arg0: tensor<13x2xi32>, %arg1: i32, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<13x2xi32>) outs(%arg2 : tensor<2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %arg1 : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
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
      seed: "2078258345"
    }
  }
#-}
