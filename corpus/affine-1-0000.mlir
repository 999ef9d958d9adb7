func.func @compute(%arg0: index, %arg1: memref<10xi32>, %arg2: i32) -> i32 {
  %0 = affine.for %arg3 = -1 to %arg0 iter_args(%arg4 = %arg2) -> (i32) {
    %2 = affine.load %arg1[%arg3 mod 10] : memref<10xi32>
    %c3_i32 = arith.constant 3 : i32
    %3 = arith.muli %arg4, %c3_i32 : i32
    %4 = arith.addi %3, %2 : i32
    affine.yield %4 : i32
  }
  affine.store %0, %arg1[2] : memref<10xi32>
  %c1_i32 = arith.constant 1 : i32
  %1 = affine.for %arg3 = 0 to 3 iter_args(%arg4 = %c1_i32) -> (i32) {
    %2 = affine.for %arg5 = -1 to %arg0 iter_args(%arg6 = %arg4) -> (i32) {
      %3 = affine.load %arg1[%arg5 mod 10] : memref<10xi32>
      %c3_i32 = arith.constant 3 : i32
      %4 = arith.muli %arg6, %c3_i32 : i32
      %5 = arith.addi %4, %3 : i32
      affine.yield %5 : i32
    }
    affine.yield %2 : i32
  }
  return %1 : i32
}
