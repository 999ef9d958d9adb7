#set = affine_set<(d0) : (d0 - 3 >= 0)>
func.func @compute(%arg0: memref<12xi32>, %arg1: memref<4x6xi32>, %arg2: index) {
  %c4 = arith.constant 4 : index
  %c3_i32 = arith.constant 3 : i32
  affine.for %arg3 = 5 to %c4 {
    %0 = arith.muli %arg3, %arg2 : index
    %1 = memref.load %arg0[%0] : memref<12xi32>
    %2 = affine.load %arg1[%arg3 - 2, %arg3] : memref<4x6xi32>
    %3 = affine.if #set(%arg3) -> i32 {
      %5 = arith.muli %1, %c3_i32 : i32
      affine.yield %5 : i32
    } else {
      affine.yield %1 : i32
    }
    %4 = arith.addi %3, %2 : i32
    affine.store %4, %arg0[%arg3 * 2] : memref<12xi32>
  }
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-unroll{unroll-factor=2 cleanup-unroll}))",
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
