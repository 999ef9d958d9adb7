func.func @compute(%arg0: memref<9xi8>, %arg1: index, %arg2: memref<14xi8>) -> i8 {
  %c3_i8 = arith.constant 3 : i8
  %0 = affine.load %arg0[2] : memref<9xi8>
  affine.for %arg3 = 0 to 4 {
    affine.for %arg4 = 0 to %arg1 {
      %1 = affine.load %arg0[%arg4 mod 9] : memref<9xi8>
      %2 = affine.load %arg0[(-(%arg4 - (%arg4 - 1))) mod 9] : memref<9xi8>
      %3 = arith.muli %1, %c3_i8 : i8
      %4 = arith.addi %3, %2 : i8
      affine.store %4, %arg2[%arg4] : memref<14xi8>
    }
  }
  return %0 : i8
}
