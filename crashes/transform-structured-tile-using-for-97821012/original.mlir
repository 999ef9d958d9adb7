#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0, -d1 + 3)>
func.func @compute(%arg0: tensor<2x4x1x4xf32>, %arg1: f32) -> tensor<1x8x4xf32> {
  %cst = arith.constant dense<-1.575000e+01> : tensor<8x4xf32>
  %cst_0 = arith.constant dense<1.275000e+01> : tensor<8x4xf32>
  %collapsed = tensor.collapse_shape %arg0 [[0, 1, 2], [3]] : tensor<2x4x1x4xf32> into tensor<8x4xf32>
  %0 = tensor.empty() : tensor<8x4xf32>
  %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<8x4xf32>) -> tensor<8x4xf32>
  %2 = linalg.generic {indexing_maps = [#map, #map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed, %cst, %cst_0 : tensor<8x4xf32>, tensor<8x4xf32>, tensor<8x4xf32>) outs(%1 : tensor<8x4xf32>) {
  ^bb0(%in: f32, %in_1: f32, %in_2: f32, %out: f32):
    %3 = linalg.index 1 : index
    %4 = arith.index_castui %3 : index to i32
    %5 = arith.sitofp %4 : i32 to f32
    %cst_3 = arith.constant -1.280000e+02 : f32
    %6 = arith.maxnumf %5, %cst_3 : f32
    %cst_4 = arith.constant 1.270000e+02 : f32
    %7 = arith.minnumf %6, %cst_4 : f32
    %8 = arith.fptosi %7 : f32 to i32
    %9 = arith.sitofp %8 : i32 to f32
    %cst_5 = arith.constant 2.500000e-01 : f32
    %10 = arith.cmpf uno, %9, %cst_5 : f32
    %11 = arith.select %10, %9, %cst_5 : f32
    %12 = arith.addf %in, %in_2 : f32
    %13 = arith.subf %12, %11 : f32
    linalg.yield %13 : f32
  } -> tensor<8x4xf32>
  %expanded = tensor.expand_shape %2 [[0, 1], [2]] output_shape [1, 8, 4] : tensor<8x4xf32> into tensor<1x8x4xf32>
  return %expanded : tensor<1x8x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [0, 3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %1 {
      transform.apply_patterns.tensor.bubble_up_extract_slice
    } : !transform.any_op
    transform.yield 
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{disable-expensive-checks})",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      transform: "transform.apply_patterns.tensor.bubble_up_extract_slice",
      stage: "source",
      stage_passes: "0",
      seed: "3555949292"
    }
  }
#-}
