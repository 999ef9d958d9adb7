func.func @compute(%arg0: i64, %arg1: i64, %arg2: memref<7x5xi8>) -> i8 {
  %c3_i8 = arith.constant 3 : i8
  %c1_i16 = arith.constant 1 : i16
  %c33 = arith.constant 33 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = affine.for %arg3 = 0 to 5 iter_args(%arg4 = %c3_i8) -> (i8) {
    %1 = scf.for %arg5 = %c1_i16 to %c1_i16 step %c1_i16 iter_args(%arg6 = %c33) -> (index)  : i16 {
      affine.for %arg7 = 0 to 3 {
        %7 = arith.trunci %arg0 : i64 to i13
        %8 = arith.trunci %arg1 : i64 to i13
        %9 = arith.muli %7, %8 : i13
        %10 = arith.trunci %arg1 : i64 to i13
        %11 = arith.subi %9, %10 : i13
        %12 = arith.extsi %11 : i13 to i64
        %13 = arith.addi %arg7, %c1 : index
        %14 = memref.load %arg2[%arg3, %13] : memref<7x5xi8>
        %15 = arith.trunci %12 : i64 to i8
        %16 = arith.addi %15, %14 : i8
        affine.store %16, %arg2[%arg3, %arg7 + 1] : memref<7x5xi8>
      }
      %4 = arith.index_cast %arg5 : i16 to index
      %5 = arith.muli %arg3, %c3 : index
      %6 = arith.addi %5, %4 : index
      scf.yield %6 : index
    }
    %2 = arith.index_cast %1 : index to i8
    %3 = arith.ori %arg4, %2 : i8
    affine.yield %3 : i8
  }
  return %0 : i8
}
