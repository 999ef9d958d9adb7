#map = affine_map<(d0, d1, d2) -> (-d1 + 1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @compute(%arg0: tensor<2x1xf32>, %arg1: tensor<2x2xf32>, %arg2: f32) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x1xf32>) outs(%arg1 : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %arg2 : f32
  } -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [0, 0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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
      seed: "1259996428"
    }
  }
#-}
