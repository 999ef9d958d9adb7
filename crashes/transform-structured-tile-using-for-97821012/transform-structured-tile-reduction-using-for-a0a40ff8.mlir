#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (-d0 + 8)>
#map2 = affine_map<(d0) -> ()>
func.func @compute(%arg0: tensor<2xi32>, %arg1: tensor<9xi32>, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction"]} ins(%arg0, %arg1 : tensor<2xi32>, tensor<9xi32>) outs(%arg2 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %1 = arith.addi %out, %in_0 : i32
    linalg.yield %1 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
func.func @main() -> tensor<i32> {
  %cst = arith.constant dense<0> : tensor<2xi32>
  %cst_0 = arith.constant dense<0> : tensor<9xi32>
  %cst_1 = arith.constant dense<0> : tensor<i32>
  %0 = call @compute(%cst, %cst_0, %cst_1) : (tensor<2xi32>, tensor<9xi32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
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
      transform: "transform.structured.tile_reduction_using_for",
      stage: "source",
      stage_passes: "0",
      seed: "1528968307"
    }
  }
#-}
