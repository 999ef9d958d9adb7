#map = affine_map<(d0, d1) -> (d0, d1 floordiv 2)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (2, d1)>
func.func @compute(%arg0: tensor<1x5xf32>, %arg1: tensor<1x5xf32>, %arg2: tensor<3x5xi1>) -> tensor<3x5xi1> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x5xf32>) outs(%arg1 : tensor<1x5xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1x5xf32>
  %1 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<1x5xf32>) outs(%arg2 : tensor<3x5xi1>) attrs =  {__operand0} {
  ^bb0(%in: f32, %out: i1):
    %2 = arith.fptosi %in : f32 to i32
    %3 = arith.trunci %2 : i32 to i1
    linalg.yield %3 : i1
  } -> tensor<3x5xi1>
  return %1 : tensor<3x5xi1>
}
func.func @main() -> tensor<3x5xi1> {
  %cst = arith.constant dense<[[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00]]> : tensor<1x5xf32>
  %cst_0 = arith.constant dense<0.000000e+00> : tensor<1x5xf32>
  %cst_1 = arith.constant dense<false> : tensor<3x5xi1>
  %0 = bufferization.alloc_tensor() copy(%cst) : tensor<1x5xf32>
  %1 = bufferization.alloc_tensor() copy(%cst_0) : tensor<1x5xf32>
  %2 = bufferization.alloc_tensor() copy(%cst_1) : tensor<3x5xi1>
  %3 = call @compute(%0, %1, %2) : (tensor<1x5xf32>, tensor<1x5xf32>, tensor<3x5xi1>) -> tensor<3x5xi1>
  return %3 : tensor<3x5xi1>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {__operand0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops = transform.structured.fuse %0 tile_sizes [0, 3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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
      seed: "3062457328"
    }
  }
#-}
