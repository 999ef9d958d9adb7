#map = affine_map<(d0, d1, d2, d3) -> (d0 + d2, d1 * 2 + d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
func.func @compute(%arg0: tensor<1x2xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x3xf32>) -> tensor<1x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%arg2, %arg1 : tensor<1x3xf32>, tensor<1x1xf32>) outs(%arg0 : tensor<1x2xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %1 = arith.mulf %in, %in_0 : f32
    %2 = arith.addf %out, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
func.func @main() -> tensor<1x2xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<1x2xf32>
  %cst_0 = arith.constant dense<1.000000e+00> : tensor<1x1xf32>
  %cst_1 = arith.constant dense<[[1.000000e+00, 2.000000e+00, 3.000000e+00]]> : tensor<1x3xf32>
  %0 = call @compute(%cst, %cst_0, %cst_1) : (tensor<1x2xf32>, tensor<1x1xf32>, tensor<1x3xf32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(linalg-specialize-generic-ops)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3480433996"
    }
  }
#-}
