func.func @compute(%arg0: i8, %arg1: memref<5x5xi32>, %arg2: i32) -> i8 {
  %c32_i64 = arith.constant 32 : i64
  %0 = arith.extsi %arg0 : i8 to i16
  %1 = arith.trunci %0 : i16 to i8
  affine.for %arg3 = 0 to 3 {
    affine.for %arg4 = 0 to 3 {
      %2 = affine.load %arg1[%arg3, %arg4 * 2] : memref<5x5xi32>
      %3 = affine.load %arg1[%arg3, %arg3 floordiv 2] : memref<5x5xi32>
      %4 = arith.extui %3 : i32 to i64
      %5 = arith.extsi %arg2 : i32 to i64
      %6 = arith.addi %4, %5 : i64
      %7 = arith.shrsi %6, %c32_i64 : i64
      %8 = arith.trunci %7 : i64 to i32
      %9 = arith.xori %2, %8 : i32
      affine.store %9, %arg1[%arg4, %arg4] : memref<5x5xi32>
    }
  }
  return %1 : i8
}
