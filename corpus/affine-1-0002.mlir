#map = affine_map<()[s0] -> (-s0)>
#map1 = affine_map<(d0) -> (d0 * -9)>
memref.global "private" constant @table0 : memref<9x7xi8> = dense<[[48, 62, 8, 61, 21, 22, 55], [4, 33, 7, 45, 50, 9, 35], [41, 49, 5, 60, 16, 51, 38], [37, 13, 54, 24, 23, 44, 10], [63, 31, 30, 65, 20, 36, 6], [18, 52, 14, 27, 29, 59, 43], [15, 58, 32, 3, 34, 26, 39], [56, 11, 53, 19, 64, 40, 12], [47, 17, 28, 57, 25, 46, 42]]>
memref.global "private" constant @table1 : memref<9x5xi8> = dense<[[39, 2, 6, 45, 43], [30, 28, 12, 3, 18], [21, 26, 4, 19, 40], [10, 37, 1, 44, 7], [8, 36, 41, 25, 32], [33, 34, 22, 11, 13], [23, 35, 42, 15, 17], [16, 14, 29, 20, 9], [5, 31, 27, 38, 24]]>
func.func private @callee0(%arg0: i8, %arg1: index) -> i8 {
  %c-22_i8 = arith.constant -22 : i8
  %c3_i8 = arith.constant 3 : i8
  %0 = memref.get_global @table0 : memref<9x7xi8>
  %1 = memref.get_global @table1 : memref<9x5xi8>
  %2 = affine.for %arg2 = 0 to 7 iter_args(%arg3 = %arg0) -> (i8) {
    %3:2 = affine.for %arg4 = 0 to 3 iter_args(%arg5 = %arg0, %arg6 = %c-22_i8) -> (i8, i8) {
      %6 = affine.load %0[%arg2, %arg4 + 1] : memref<9x7xi8>
      %7 = arith.muli %arg5, %c3_i8 : i8
      %8 = arith.addi %7, %6 : i8
      %9 = affine.load %1[0, %arg4] : memref<9x5xi8>
      %10 = arith.muli %arg6, %c3_i8 : i8
      %11 = arith.addi %10, %9 : i8
      affine.yield %8, %11 : i8, i8
    }
    %4 = arith.muli %arg3, %c3_i8 : i8
    %5 = arith.addi %4, %3#1 : i8
    affine.yield %5 : i8
  }
  return %2 : i8
}
func.func @compute(%arg0: i8, %arg1: index, %arg2: memref<12xi8>, %arg3: index) -> (i8, i8, i8) {
  %c4_i8 = arith.constant 4 : i8
  %c1_i8 = arith.constant 1 : i8
  %c3_i8 = arith.constant 3 : i8
  %0 = call @callee0(%arg0, %arg1) : (i8, index) -> i8
  %1 = call @callee0(%c4_i8, %arg1) : (i8, index) -> i8
  %alloca = memref.alloca() : memref<3xi8>
  affine.for %arg4 = 0 to 3 {
    %5 = affine.load %arg2[%arg4 + 1] : memref<12xi8>
    %6 = arith.addi %5, %1 : i8
    affine.store %6, %alloca[%arg4] : memref<3xi8>
  }
  %2 = affine.apply #map()[%arg3]
  %3 = affine.for %arg4 = 0 to 3 iter_args(%arg5 = %c1_i8) -> (i8) {
    %5 = affine.load %alloca[%arg4] : memref<3xi8>
    %6 = arith.muli %arg5, %c3_i8 : i8
    %7 = arith.addi %6, %5 : i8
    affine.yield %7 : i8
  }
  %4 = affine.load %arg2[0] : memref<12xi8>
  affine.for %arg4 = 0 to 3 {
    affine.for %arg5 = 0 to 4 {
      %9 = affine.apply #map1(%arg4)
      %10 = affine.load %arg2[%arg5] : memref<12xi8>
      %11 = arith.index_cast %9 : index to i8
      %12 = arith.addi %11, %10 : i8
      affine.store %12, %arg2[%arg5] : memref<12xi8>
    }
    %5 = affine.load %arg2[%arg4] : memref<12xi8>
    %6 = affine.load %arg2[%arg4 + symbol(%2) mod 4] : memref<12xi8>
    %7 = arith.muli %5, %c3_i8 : i8
    %8 = arith.addi %7, %6 : i8
    affine.store %8, %arg2[%arg4] : memref<12xi8>
  }
  return %0, %3, %4 : i8, i8, i8
}
