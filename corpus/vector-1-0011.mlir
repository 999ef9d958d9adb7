#map = affine_map<(d0) -> (0, d0)>
func.func @compute(%arg0: vector<i32>, %arg1: index, %arg2: memref<3x5xi32>, %arg3: vector<5xi32>, %arg4: vector<i32>, %arg5: memref<5xi32>, %arg6: vector<5xi1>) -> (vector<i32>, vector<2x5xi32>) {
  %c5 = arith.constant 5 : index
  %c0 = arith.constant 0 : index
  %0 = vector.extract %arg0[] : i32 from vector<i32>
  %cast = memref.cast %arg2 : memref<3x5xi32> to memref<?x?xi32>
  %1 = vector.transfer_read %cast[%c0, %c0], %0 {in_bounds = [true, true]} : memref<?x?xi32>, vector<3x5xi32>
  %2 = vector.extract %1[1] : vector<5xi32> from vector<3x5xi32>
  %3 = arith.muli %2, %arg3 : vector<5xi32>
  %dest, %accumulated_value = vector.scan <minsi>, %3, %arg4 {inclusive = true, reduction_dim = 0 : i64} : vector<5xi32>, vector<i32>
  %subview = memref.subview %arg5[0] [5] [1] : memref<5xi32> to memref<5xi32, strided<[1]>>
  vector.transfer_write %dest, %subview[%arg1] : vector<5xi32>, memref<5xi32, strided<[1]>>
  %4 = vector.mask %arg6 { vector.transfer_read %subview[%c5], %0 {in_bounds = [true, false], permutation_map = #map} : memref<5xi32, strided<[1]>>, vector<2x5xi32> } : vector<5xi1> -> vector<2x5xi32>
  return %accumulated_value, %4 : vector<i32>, vector<2x5xi32>
}
