#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @compute(%arg0: memref<5xi16>, %arg1: i16) -> i16 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = vector.load %arg0[%c2] : memref<5xi16>, vector<2xi16>
  %1 = vector.load %arg0[%c3] : memref<5xi16>, vector<2xi16>
  %2 = vector.constant_mask [2] : vector<2xi1>
  %3 = vector.mask %2 { vector.contract {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction"], kind = #vector.kind<add>} %0, %1, %arg1 : vector<2xi16>, vector<2xi16> into i16 } : vector<2xi1> -> i16
  return %3 : i16
}
