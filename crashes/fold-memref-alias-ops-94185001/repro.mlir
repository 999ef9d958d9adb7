func.func @compute(%arg0: memref<1x1x1xi32>, %arg1: vector<1xi1>, %arg2: index, %arg3: index, %arg4: vector<1xi32>) {
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg0[%arg3, 0, 0] [1, 1, 1] [1, 1, 1] : memref<1x1x1xi32> to memref<1x1x1xi32, strided<[1, 1, 1], offset: ?>>
  vector.mask %arg1 { vector.transfer_write %arg4, %subview[%arg2, %c0, %c0] {in_bounds = [true]} : vector<1xi32>, memref<1x1x1xi32, strided<[1, 1, 1], offset: ?>> } : vector<1xi1>
  return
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
      seed: "1615316100"
    }
  }
#-}
