#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> ((d0 + d1) mod 3)>
#map2 = affine_map<(d0, d1) -> (d1)>
func.func @compute(%arg0: tensor<2x6xi32>, %arg1: i32, %arg2: tensor<3xi32>, %arg3: index, %arg4: index, %arg5: tensor<6xi32>) -> tensor<?xi32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 0] [%arg4, %arg3] [1, 1] : tensor<2x6xi32> to tensor<?x?xi32>
  %cast = tensor.cast %arg5 : tensor<6xi32> to tensor<?xi32>
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction", "parallel"]} ins(%extracted_slice, %arg2 : tensor<?x?xi32>, tensor<3xi32>) outs(%cast : tensor<?xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %1 = arith.addi %out, %arg1 : i32
    linalg.yield %1 : i32
  } -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
func.func @main() -> tensor<?xi32> {
  %cst = arith.constant dense<0> : tensor<2x6xi32>
  %c0_i32 = arith.constant 0 : i32
  %cst_0 = arith.constant dense<0> : tensor<3xi32>
  %c6 = arith.constant 6 : index
  %c2 = arith.constant 2 : index
  %cst_1 = arith.constant dense<0> : tensor<6xi32>
  %0 = call @compute(%cst, %c0_i32, %cst_0, %c6, %c2, %cst_1) : (tensor<2x6xi32>, i32, tensor<3xi32>, index, index, tensor<6xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %forall_op = transform.structured.tile_reduction_using_forall %0 by tile_sizes = [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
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
      transform: "transform.structured.tile_reduction_using_forall",
      stage: "source",
      stage_passes: "0",
      seed: "108484432"
    }
  }
#-}
