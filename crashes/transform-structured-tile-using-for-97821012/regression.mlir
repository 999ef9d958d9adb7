// RUN: mlir-opt %s --pass-pipeline='builtin.module(transform-interpreter)' \
// RUN:   | not FileCheck %s --check-prefix=WRONG
// END.

// COM: transform.structured.tile_using_for miscompiles linalg.generic: the program has become undefined: tensor.extract_slice: a slice of 4 elements from -1 by 1 leaves dimension ...

// COM: No run shows this fault, so the test fails while the output is the wrong IR below.
// COM: Once it is not, check for the right IR instead.
// WRONG{LITERAL}: #map = affine_map<(d0) -> (-d0)>
// WRONG-NEXT{LITERAL}: #map1 = affine_map<(d0, d1) -> (d0, -d1 + 3)>
// WRONG-NEXT{LITERAL}: #map2 = affine_map<(d0, d1) -> (d0, d1)>
// WRONG-NEXT{LITERAL}: module {
// WRONG-NEXT{LITERAL}:   func.func @compute(%arg0: f32, %arg1: tensor<1x4xf32>, %arg2: tensor<1x4xf32>) -> tensor<1x4xf32> {
// WRONG-NEXT{LITERAL}:     %c0 = arith.constant 0 : index
// WRONG-NEXT{LITERAL}:     %c4 = arith.constant 4 : index
// WRONG-NEXT{LITERAL}:     %c1 = arith.constant 1 : index
// WRONG-NEXT{LITERAL}:     %0 = scf.for %arg3 = %c0 to %c4 step %c1 iter_args(%arg4 = %arg1) -> (tensor<1x4xf32>) {
// WRONG-NEXT{LITERAL}:       %1 = affine.apply #map(%arg3)
// WRONG-NEXT{LITERAL}:       %extracted_slice = tensor.extract_slice %arg2[0, %1] [1, 4] [1, 1] : tensor<1x4xf32> to tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:       %extracted_slice_0 = tensor.extract_slice %arg4[0, %arg3] [1, 1] [1, 1] : tensor<1x4xf32> to tensor<1x1xf32>
// WRONG-NEXT{LITERAL}:       %2 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<1x4xf32>) outs(%extracted_slice_0 : tensor<1x1xf32>) {
// WRONG-NEXT{LITERAL}:       ^bb0(%in: f32, %out: f32):
// WRONG-NEXT{LITERAL}:         linalg.yield %arg0 : f32
// WRONG-NEXT{LITERAL}:       } -> tensor<1x1xf32>
// WRONG-NEXT{LITERAL}:       %inserted_slice = tensor.insert_slice %2 into %arg4[0, %arg3] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:       scf.yield %inserted_slice : tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:     }
// WRONG-NEXT{LITERAL}:     return %0 : tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:   }
// WRONG-NEXT{LITERAL}:   func.func @main() -> tensor<1x4xf32> {
// WRONG-NEXT{LITERAL}:     %cst = arith.constant 0.000000e+00 : f32
// WRONG-NEXT{LITERAL}:     %cst_0 = arith.constant dense<0.000000e+00> : tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:     %cst_1 = arith.constant dense<0.000000e+00> : tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:     %0 = call @compute(%cst, %cst_0, %cst_1) : (f32, tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:     return %0 : tensor<1x4xf32>
// WRONG-NEXT{LITERAL}:   }
// WRONG-NEXT{LITERAL}:   module attributes {transform.with_named_sequence} {
// WRONG-NEXT{LITERAL}:     transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
// WRONG-NEXT{LITERAL}:       %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
// WRONG-NEXT{LITERAL}:       %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
// WRONG-NEXT{LITERAL}:       transform.yield 
// WRONG-NEXT{LITERAL}:     }
// WRONG-NEXT{LITERAL}:   }
// WRONG-NEXT{LITERAL}: }

#map = affine_map<(d0, d1) -> (d0, -d1 + 3)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: f32, %arg1: tensor<1x4xf32>, %arg2: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg2 : tensor<1x4xf32>) outs(%arg1 : tensor<1x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %arg0 : f32
  } -> tensor<1x4xf32>
  return %0 : tensor<1x4xf32>
}
func.func @main() -> tensor<1x4xf32> {
  %cst = arith.constant 0.000000e+00 : f32
  %cst_0 = arith.constant dense<0.000000e+00> : tensor<1x4xf32>
  %cst_1 = arith.constant dense<0.000000e+00> : tensor<1x4xf32>
  %0 = call @compute(%cst, %cst_0, %cst_1) : (f32, tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32>
  return %0 : tensor<1x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
