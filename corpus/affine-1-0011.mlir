#map = affine_map<()[s0] -> (s0 * 3)>
func.func @compute(%arg0: index, %arg1: memref<9xf32>, %arg2: f32) -> index {
  %0 = affine.apply #map()[%arg0]
  %alloc = memref.alloc() : memref<3xf32>
  affine.for %arg3 = 0 to 3 {
    %1 = memref.load %arg1[%arg3] : memref<9xf32>
    %2 = arith.addf %1, %1 : f32
    affine.store %2, %alloc[%arg3] : memref<3xf32>
  }
  affine.store %arg2, %alloc[1] : memref<3xf32>
  affine.for %arg3 = 0 to 3 {
    affine.for %arg4 = 0 to 3 {
      %1 = affine.load %alloc[%arg4] : memref<3xf32>
      %2 = affine.load %alloc[%arg4] : memref<3xf32>
      %3 = math.absf %2 : f32
      %4 = arith.addf %1, %3 : f32
      affine.store %4, %arg1[%arg4] : memref<9xf32>
    }
  }
  return %0 : index
}
