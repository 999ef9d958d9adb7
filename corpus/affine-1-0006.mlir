func.func @compute(%arg0: memref<12xi32>, %arg1: i32, %arg2: memref<11xi32>) {
  %alloc = memref.alloc() : memref<7xi32>
  affine.for %arg3 = 0 to 7 {
    %0 = affine.load %arg0[%arg3] : memref<12xi32>
    %1 = arith.minsi %0, %arg1 : i32
    affine.store %1, %alloc[%arg3] : memref<7xi32>
  }
  affine.for %arg3 = 0 to 7 {
    %0 = affine.load %alloc[%arg3] : memref<7xi32>
    %c2_i32 = arith.constant 2 : i32
    %1 = arith.xori %0, %c2_i32 : i32
    %2 = arith.xori %0, %1 : i32
    affine.store %2, %arg2[%arg3] : memref<11xi32>
  }
  return
}
