func.func @compute(%arg0: memref<10xi32>, %arg1: i32, %arg2: memref<7x7xi32>) {
  %c6_i32 = arith.constant 6 : i32
  %alloc = memref.alloc() : memref<4xi32>
  affine.for %arg3 = 0 to 4 {
    %0 = affine.load %arg0[%arg3] : memref<10xi32>
    %1 = arith.addi %0, %arg1 : i32
    affine.store %1, %alloc[%arg3] : memref<4xi32>
  }
  affine.for %arg3 = 0 to 2 {
    affine.for %arg4 = 0 to 4 {
      %0 = affine.load %alloc[%arg4] : memref<4xi32>
      %1 = arith.addi %0, %c6_i32 : i32
      memref.store %1, %arg2[%arg3, %arg4] : memref<7x7xi32>
    }
  }
  return
}
