#map = affine_map<(d0) -> (d0 + 3)>
func.func @compute(%arg0: index, %arg1: index, %arg2: memref<11xi32>, %arg3: memref<11xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %arg4 = %c0 to %c1 step %c1 iter_args(%arg5 = %arg0) -> (index) {
    affine.for %arg6 = %arg1 to 4 {
      %1 = affine.load %arg2[%arg6 + 3] : memref<11xi32>
      affine.store %1, %arg2[%arg6 + 3] : memref<11xi32>
    }
    affine.for %arg6 = %arg1 to 4 {
      %1 = affine.load %arg2[%arg6 + 3] : memref<11xi32>
      %2 = affine.apply #map(%arg6)
      memref.store %1, %arg3[%2] : memref<11xi32>
    }
    scf.yield %arg4 : index
  }
  return %0 : index
}
