func.func @compute(%arg0: memref<4x7xindex>, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index) -> index {
  affine.for %arg7 = 2 to 6 {
    affine.for %arg8 = 0 to 0 step 3 {
      %3 = arith.minsi %arg4, %arg5 : index
      %4 = arith.shli %3, %arg6 : index
      affine.store %arg2, %arg0[%4 - 2, 1] : memref<4x7xindex>
    }
  }
  %0 = affine.load %arg0[1, %arg1] : memref<4x7xindex>
  %1 = arith.minui %0, %arg2 : index
  %2 = arith.floordivsi %1, %arg3 : index
  return %2 : index
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(arith-expand{include-f4e2m1 include-f8e8m0})",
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
