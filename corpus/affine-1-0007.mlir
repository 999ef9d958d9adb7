func.func @compute(%arg0: memref<6x5xi64>, %arg1: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c9223372036854775807_i64 = arith.constant 9223372036854775807 : i64
  %c3_i64 = arith.constant 3 : i64
  affine.for %arg2 = 0 to 4 {
    affine.for %arg3 = 0 to 3 {
      %8 = affine.load %arg0[%arg2 + 2, %arg3] : memref<6x5xi64>
      %9 = arith.addi %8, %arg1 : i64
      affine.store %9, %arg0[%arg2 + 2, %arg3 + 2] : memref<6x5xi64>
    }
  }
  cf.br ^bb1(%c9223372036854775807_i64, %c0 : i64, index)
^bb1(%0: i64, %1: index):  // 2 preds: ^bb0, ^bb2
  %2 = arith.cmpi slt, %1, %c4 : index
  cf.cond_br %2, ^bb2, ^bb3(%0 : i64)
^bb2:  // pred: ^bb1
  %3 = affine.load %arg0[2, symbol(%1)] : memref<6x5xi64>
  %4 = arith.muli %0, %c3_i64 : i64
  %5 = arith.addi %4, %3 : i64
  %6 = arith.addi %1, %c1 : index
  cf.br ^bb1(%5, %6 : i64, index)
^bb3(%7: i64):  // pred: ^bb1
  return %7 : i64
}
