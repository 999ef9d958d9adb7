func.func @compute(%arg0: i64, %arg1: i64, %arg2: memref<7x7xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %c2 = arith.constant 2 : index
  %0:3 = scf.for %arg3 = %c0_0 to %c5 step %c2 iter_args(%arg4 = %arg0, %arg5 = %arg1, %arg6 = %c0) -> (i64, i64, index) {
    %1 = memref.load %arg2[%arg3, %arg6] : memref<7x7xi64>
    %c3_i64 = arith.constant 3 : i64
    %2 = arith.muli %arg4, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    %4 = memref.load %arg2[%arg3, %arg6] : memref<7x7xi64>
    %c3_i64_1 = arith.constant 3 : i64
    %5 = arith.muli %arg5, %c3_i64_1 : i64
    %6 = arith.addi %5, %4 : i64
    %c1 = arith.constant 1 : index
    %7 = arith.addi %arg6, %c1 : index
    scf.yield %3, %6, %7 : i64, i64, index
  }
  return %0#1 : i64
}
