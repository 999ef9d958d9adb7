#map = affine_map<()[s0] -> (s0 - (s0 + 3))>
func.func @compute(%arg0: i32, %arg1: memref<11xi32>) -> (index, i1) {
  %c5 = arith.constant 5 : index
  %c3_i32 = arith.constant 3 : i32
  %c3 = arith.constant 3 : index
  %0 = affine.apply #map()[%c5]
  %1 = arith.andi %arg0, %c3_i32 : i32
  %2 = arith.andi %1, %arg0 : i32
  memref.store %2, %arg1[%c3] : memref<11xi32>
  %3 = arith.cmpi ule, %arg0, %2 : i32
  return %0, %3 : index, i1
}
