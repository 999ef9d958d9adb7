func.func @compute(%arg0: memref<10xi32>, %arg1: index) -> i32 {
  %c1_i32 = arith.constant 1 : i32
  %0 = affine.for %arg2 = 0 to 7 iter_args(%arg3 = %c1_i32) -> (i32) {
    %1 = affine.load %arg0[%arg2 + symbol(%arg1) mod 3] : memref<10xi32>
    %2 = arith.maxui %arg3, %1 : i32
    affine.yield %2 : i32
  }
  return %0 : i32
}
