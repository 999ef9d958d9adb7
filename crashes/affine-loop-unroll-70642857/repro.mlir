func.func @compute(%arg0: memref<1xi32>, %arg1: i32) {
  %c0 = arith.constant 0 : index
  affine.for %arg2 = 1 to %c0 {
    affine.store %arg1, %arg0[0] : memref<1xi32>
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-unroll{cleanup-unroll}))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "2670374746"
    }
  }
#-}
