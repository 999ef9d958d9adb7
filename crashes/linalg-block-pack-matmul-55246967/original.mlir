#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d0)>
#map4 = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @compute(%arg0: tensor<4x6xf32>, %arg1: i16, %arg2: tensor<4x2xf32>) -> tensor<2x3xf32> {
  %cst = arith.constant dense<-4.500000e+00> : tensor<4x3xf32>
  %cst_0 = arith.constant 7.250000e+00 : f32
  %splat = tensor.splat %arg1 : tensor<6xi16>
  %0 = linalg.matmul indexing_maps = [#map, #map1, #map2] ins(%arg0, %splat : tensor<4x6xf32>, tensor<6xi16>) outs(%cst : tensor<4x3xf32>) -> tensor<4x3xf32>
  %1 = tensor.empty() : tensor<2x3xf32>
  %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = linalg.matmul indexing_maps = [#map3, #map4, #map2] ins(%arg2, %0 : tensor<4x2xf32>, tensor<4x3xf32>) outs(%2 : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(linalg-block-pack-matmul{block-factors=3,2,1 rhs-transpose-outer-blocks=false rhs-transpose-inner-blocks=false})",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "4067299430"
    }
  }
#-}
