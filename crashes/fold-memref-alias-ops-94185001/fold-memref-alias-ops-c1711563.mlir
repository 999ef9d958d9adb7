func.func @compute(%arg0: vector<1x1xi32>, %arg1: memref<1x1x2x1xi32>, %arg2: index, %arg3: memref<1x1xi32>, %arg4: i32, %arg5: vector<1x1xi1>, %arg6: vector<1x1xi1>) -> vector<1x1xi32> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg1[0, 0, 1, 0] [1, 1, 1, 1] [1, 1, 1, 1] : memref<1x1x2x1xi32> to memref<1x1x1x1xi32, strided<[2, 2, 1, 1], offset: 1>>
  vector.mask %arg6 { vector.transfer_write %arg0, %subview[%c0, %c0, %arg2, %c1] {in_bounds = [true, true]} : vector<1x1xi32>, memref<1x1x1x1xi32, strided<[2, 2, 1, 1], offset: 1>> } : vector<1x1xi1>
  %subview_0 = memref.subview %arg3[0, 0] [1, 1] [1, 1] : memref<1x1xi32> to memref<1x1xi32, strided<[1, 1]>>
  %0 = vector.mask %arg5 { vector.transfer_read %subview_0[%c0, %arg2], %arg4 {in_bounds = [true, true]} : memref<1x1xi32, strided<[1, 1]>>, vector<1x1xi32> } : vector<1x1xi1> -> vector<1x1xi32>
  return %0 : vector<1x1xi32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(fold-memref-alias-ops)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "1357424167"
    }
  }
#-}
