#map = affine_map<()[s0] -> (4, (s0 floordiv 2) mod 2)>
func.func @compute(%arg0: index, %arg1: memref<7x5xi32>, %arg2: i32) {
  affine.for %arg3 = 0 to min #map()[%arg0] {
    affine.for %arg4 = 0 to 3 {
      %0 = affine.load %arg1[%arg3 + 1, %arg4 + 1] : memref<7x5xi32>
      %1 = arith.divsi %0, %arg2 : i32
      %2 = arith.muli %1, %arg2 : i32
      affine.store %2, %arg1[%arg3 + 1, %arg4] : memref<7x5xi32>
    }
  }
  return
}
