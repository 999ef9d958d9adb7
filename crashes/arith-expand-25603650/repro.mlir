func.func @compute(%arg0: memref<1xindex>, %arg1: index, %arg2: index, %arg3: index) {
  affine.for %arg4 = 0 to 0 {
    %0 = arith.minsi %arg2, %arg3 : index
    affine.store %arg1, %arg0[%0] : memref<1xindex>
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(arith-expand)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3958891473"
    }
  }
#-}
