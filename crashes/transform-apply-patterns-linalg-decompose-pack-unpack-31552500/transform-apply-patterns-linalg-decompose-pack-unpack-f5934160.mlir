func.func @compute(%arg0: tensor<1x1x1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1x1xf32> {
  %cast = tensor.cast %arg1 : tensor<1x1xf32> to tensor<?x?xf32>
  %pack = linalg.pack %cast inner_dims_pos = [0] inner_tiles = [1] into %arg0 : tensor<?x?xf32> -> tensor<1x1x1xf32>
  return %pack : tensor<1x1x1xf32>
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
      seed: "358900379"
    }
  }
#-}
