func.func @compute(%arg0: f32, %arg1: tensor<1x1x1xf32>, %arg2: tensor<1x1xf32>) -> tensor<1x1x?xf32> {
  %c1 = arith.constant 1 : index
  %cast = tensor.cast %arg1 : tensor<1x1x1xf32> to tensor<1x1x?xf32>
  %cast_0 = tensor.cast %arg2 : tensor<1x1xf32> to tensor<?x?xf32>
  %pack = linalg.pack %cast_0 padding_value(%arg0 : f32) outer_dims_perm = [0, 1] inner_dims_pos = [1] inner_tiles = [%c1] into %cast : tensor<?x?xf32> -> tensor<1x1x?xf32>
  return %pack : tensor<1x1x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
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
      transform: "transform.apply_patterns.linalg.decompose_pack_unpack",
      stage: "source",
      stage_passes: "0",
      seed: "2895204360"
    }
  }
#-}
