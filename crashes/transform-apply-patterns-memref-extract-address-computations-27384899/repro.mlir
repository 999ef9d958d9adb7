func.func @compute(%arg0: vector<1xi1>, %arg1: vector<1xf32>, %arg2: index, %arg3: memref<1xf32>) {
  vector.mask %arg0 { vector.transfer_write %arg1, %arg3[%arg2] : vector<1xf32>, memref<1xf32> } : vector<1xi1>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.extract_address_computations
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
      transform: "transform.apply_patterns.memref.extract_address_computations",
      stage: "source",
      stage_passes: "0",
      seed: "1976565727"
    }
  }
#-}
