memref.global "private" constant @table0 : memref<12xi8> = dense<[0, 8, 2, 9, 1, 5, 4, 10, 7, -1, 6, 3]>
func.func private @callee0(%arg0: i8, %arg1: i8, %arg2: i8) -> i8 {
  %c-13_i8 = arith.constant -13 : i8
  %0 = memref.get_global @table0 : memref<12xi8>
  %1 = affine.vector_load %0[1] : memref<12xi8>, vector<3xi8>
  %2 = vector.insert %c-13_i8, %1 [2] : i8 into vector<3xi8>
  %3 = vector.reduction <add>, %2, %arg2 : vector<3xi8> into i8
  return %3 : i8
}
func.func @compute(%arg0: index, %arg1: i8) -> i8 {
  %c6 = arith.constant 6 : index
  %0 = index.mul %c6, %arg0
  %1 = arith.index_castui %0 : index to i8
  %2 = arith.index_cast %0 : index to i8
  %3 = call @callee0(%1, %arg1, %2) : (i8, i8, i8) -> i8
  return %3 : i8
}
