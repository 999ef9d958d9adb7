func.func @compute(%arg0: i8, %arg1: i16, %arg2: i64) -> (i16, i1) {
  %c1_i16 = arith.constant 1 : i16
  %c-1_i64 = arith.constant -1 : i64
  %c4_i64 = arith.constant 4 : i64
  %0 = arith.extsi %arg0 : i8 to i16
  %1 = arith.ori %arg1, %c1_i16 : i16
  %2 = arith.ceildivui %0, %1 : i16
  %3 = arith.subi %arg2, %c-1_i64 : i64
  %4 = arith.cmpi slt, %3, %c4_i64 : i64
  return %2, %4 : i16, i1
}
