func.func @compute(%arg0: tensor<1x1xf32>, %arg1: tensor<1xf32>, %arg2: index) -> tensor<1x1xf32> {
  %extracted_slice = tensor.extract_slice %arg1[0] [%arg2] [1] : tensor<1xf32> to tensor<?xf32>
  %pack = linalg.pack %extracted_slice inner_dims_pos = [0] inner_tiles = [1] into %arg0 : tensor<?xf32> -> tensor<1x1xf32>
  return %pack : tensor<1x1xf32>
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
      seed: "1274968776"
    }
  }
#-}
