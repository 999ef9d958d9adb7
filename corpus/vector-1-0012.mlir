#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d1, d0)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @compute(%arg0: vector<2xf32>, %arg1: memref<3xf32>, %arg2: index, %arg3: vector<2xi1>, %arg4: vector<1xf32>, %arg5: memref<3xf32>) -> vector<1xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %cst = arith.constant dense<[[8.500000e+00], [-9.750000e+00]]> : vector<2x1xf32>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<3xf32>
  memref.copy %arg1, %alloc : memref<3xf32> to memref<3xf32>
  %expand_shape = memref.expand_shape %alloc [[0, 1]] output_shape [1, 3] : memref<3xf32> into memref<1x3xf32>
  %0 = arith.remui %arg2, %c2 : index
  vector.compressstore %expand_shape[%c0, %0], %arg3, %arg0 : memref<1x3xf32>, vector<2xi1>, vector<2xf32>
  %1 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %cst, %arg4 : vector<2xf32>, vector<2x1xf32> into vector<1xf32>
  memref.copy %alloc, %arg5 : memref<3xf32> to memref<3xf32>
  memref.dealloc %alloc : memref<3xf32>
  return %1 : vector<1xf32>
}
