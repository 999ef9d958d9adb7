func.func @compute(%arg0: memref<12xindex>, %arg1: index, %arg2: index, %arg3: index) -> (index, index) {
  %c11 = arith.constant 11 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %c3 = arith.constant 3 : index
  %0 = vector.transfer_read %arg0[%c11], %c5 : memref<12xindex>, vector<4xindex>
  %1 = vector.transfer_read %arg0[%c8], %arg1 : memref<12xindex>, vector<4xindex>
  %2 = vector.shuffle %0, %1 [7, 1, 5] : vector<4xindex>, vector<4xindex>
  %3 = vector.reduction <add>, %2, %arg2 : vector<3xindex> into index
  %4:2 = affine.for %arg4 = -3 to -2 iter_args(%arg5 = %3, %arg6 = %3) -> (index, index) {
    %5:2 = affine.for %arg7 = 5 to 7 iter_args(%arg8 = %arg5, %arg9 = %arg6) -> (index, index) {
      %6 = affine.load %arg0[-%arg7 + 6] : memref<12xindex>
      %7 = arith.muli %arg8, %c3 : index
      %8 = arith.addi %7, %6 : index
      %9 = arith.muli %arg9, %c3 : index
      %10 = arith.addi %9, %arg3 : index
      affine.yield %8, %10 : index, index
    }
    affine.yield %5#0, %5#1 : index, index
  }
  return %4#0, %4#1 : index, index
}
