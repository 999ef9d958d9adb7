func.func @compute(%arg0: memref<9xindex>, %arg1: memref<4x4xindex>) {
  %c2 = arith.constant 2 : index
  affine.for %arg2 = 0 to 2 {
    %0 = affine.load %arg0[%arg2 * 2] : memref<9xindex>
    %1 = affine.load %arg0[%arg2 + 1] : memref<9xindex>
    %2 = arith.addi %0, %1 : index
    affine.store %2, %arg0[%arg2 * 2] : memref<9xindex>
    affine.for %arg3 = 0 to 2 {
      %3 = affine.load %arg1[%arg2 * 2, %arg3] : memref<4x4xindex>
      %4 = arith.addi %3, %c2 : index
      affine.store %4, %arg1[%arg2, %arg3] : memref<4x4xindex>
    }
  }
  return
}
