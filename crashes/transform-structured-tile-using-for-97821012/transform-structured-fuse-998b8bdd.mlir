#map = affine_map<(d0, d1, d2) -> (d0 mod 2, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0) -> (2, d0, 0)>
#map3 = affine_map<(d0) -> (d0)>
func.func @compute(%arg0: tensor<3x3x1xi32>, %arg1: tensor<3x3x1xi32>, %arg2: i32, %arg3: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<3x3x1xi32>) outs(%arg1 : tensor<3x3x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<3x3x1xi32>
  %1 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel"]} ins(%0 : tensor<3x3x1xi32>) outs(%arg3 : tensor<3xi32>) attrs =  {__operand0} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %arg2 : i32
  } -> tensor<3xi32>
  return %1 : tensor<3xi32>
}
func.func @main() -> tensor<3xi32> {
  %cst = arith.constant dense<0> : tensor<3x3x1xi32>
  %cst_0 = arith.constant dense<0> : tensor<3x3x1xi32>
  %c0_i32 = arith.constant 0 : i32
  %cst_1 = arith.constant dense<0> : tensor<3xi32>
  %0 = call @compute(%cst, %cst_0, %c0_i32, %cst_1) : (tensor<3x3x1xi32>, tensor<3x3x1xi32>, i32, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {__operand0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops = transform.structured.fuse %0 tile_sizes [1] interchange [0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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
      seed: "306353637"
    }
  }
#-}
