func.func @compute(%arg0: memref<1xi32>, %arg1: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  affine.for %arg2 = 0 to 0 {
    %0 = affine.load %arg1[(%c0 mod 0) mod 2] : memref<1xi32>
    affine.store %0, %arg0[0] : memref<1xi32>
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(lower-affine)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3880704860"
    }
  }
#-}
