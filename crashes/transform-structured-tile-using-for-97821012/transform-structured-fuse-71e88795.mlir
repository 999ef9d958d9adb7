#map = affine_map<(d0, d1) -> (d0, d1 mod 3)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: tensor<1x4xi32>) -> tensor<1x4xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x4xi32>) outs(%arg0 : tensor<1x4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x4xi32>
  return %0 : tensor<1x4xi32>
}
func.func @main() -> tensor<1x4xi32> {
  %cst = arith.constant dense<[[1, 2, 3, 4]]> : tensor<1x4xi32>
  %0 = call @compute(%cst) : (tensor<1x4xi32>) -> tensor<1x4xi32>
  return %0 : tensor<1x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops = transform.structured.fuse %0 tile_sizes [1, 2] {use_forall} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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
      transform: "transform.structured.fuse",
      stage: "source",
      stage_passes: "0",
      seed: "3335542741"
    }
  }
#-}
