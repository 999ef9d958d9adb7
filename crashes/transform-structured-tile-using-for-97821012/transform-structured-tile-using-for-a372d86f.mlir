#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (-d0 + 2)>
#map2 = affine_map<(d0) -> ()>
func.func @compute(%arg0: i32, %arg1: tensor<i32>, %arg2: tensor<3xi32>, %arg3: tensor<3xi32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction"]} ins(%arg3, %arg2 : tensor<3xi32>, tensor<3xi32>) outs(%arg1 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    linalg.yield %arg0 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
func.func @main() -> tensor<i32> {
  %c0_i32 = arith.constant 0 : i32
  %cst = arith.constant dense<0> : tensor<i32>
  %cst_0 = arith.constant dense<0> : tensor<3xi32>
  %cst_1 = arith.constant dense<0> : tensor<3xi32>
  %0 = call @compute(%c0_i32, %cst, %cst_0, %cst_1) : (i32, tensor<i32>, tensor<3xi32>, tensor<3xi32>) -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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
      transform: "transform.structured.tile_using_for",
      stage: "source",
      stage_passes: "0",
      seed: "959928444"
    }
  }
#-}
