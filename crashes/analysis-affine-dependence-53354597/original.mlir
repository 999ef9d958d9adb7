func.func @compute(%arg0: memref<1xi32>, %arg1: i32) {
  %c1 = arith.constant 1 : index
  affine.for %arg2 = 0 to 3 step 2 {
    %0:3 = affine.delinearize_index %arg2 into (3, %c1, 1) : index, index, index
    affine.store %arg1, %arg0[%0#2] : memref<1xi32>
  }
  return
}
memref.global "private" @input : memref<1xi32> = dense<0>
func.func @main() -> memref<1xi32> {
  %0 = memref.get_global @input : memref<1xi32>
  %c0_i32 = arith.constant 0 : i32
  call @compute(%0, %c0_i32) : (memref<1xi32>, i32) -> ()
  return %0 : memref<1xi32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module()",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      analysis: "affine-dependence",
      stage: "source",
      stage_passes: "0",
      seed: "3377260490"
    }
  }
#-}
