#map = affine_map<(d0) -> (d0 + 1)>
func.func @compute(%arg0: memref<12xi8>, %arg1: memref<5x5xi8>, %arg2: i8, %arg3: index) {
  %c127_i8 = arith.constant 127 : i8
  %c-5_i8 = arith.constant -5 : i8
  %reinterpret_cast = memref.reinterpret_cast %arg1 to offset: [1], sizes: [24], strides: [1] : memref<5x5xi8> to memref<24xi8, strided<[1], offset: 1>>
  affine.for %arg4 = 0 to 3 {
    affine.for %arg5 = 0 to 3 step 2 {
      affine.parallel (%arg6) = (0) to (%arg4 + 2) {
        %2 = arith.index_cast %arg5 : index to i8
        %3 = arith.divsi %2, %c127_i8 : i8
        %4 = affine.load %arg0[%arg6] : memref<12xi8>
        %5 = arith.addi %3, %4 : i8
        affine.store %5, %arg0[%arg6] : memref<12xi8>
      }
      %0 = affine.load %arg1[%arg4, %arg5] : memref<5x5xi8>
      %1 = arith.addi %0, %arg2 : i8
      affine.store %1, %arg1[%arg4 + 1, %arg5] : memref<5x5xi8>
      affine.for %arg6 = 0 to %arg3 {
        %2 = arith.index_castui %arg4 : index to i8
        %3 = arith.floordivsi %2, %c-5_i8 : i8
        %4 = affine.load %reinterpret_cast[%arg6 + 1] : memref<24xi8, strided<[1], offset: 1>>
        %5 = arith.addi %3, %4 : i8
        %6 = affine.apply #map(%arg6)
        memref.store %5, %reinterpret_cast[%6] : memref<24xi8, strided<[1], offset: 1>>
      }
    }
  }
  return
}
