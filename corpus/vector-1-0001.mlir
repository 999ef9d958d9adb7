#map = affine_map<(d0) -> (0)>
func.func @compute(%arg0: memref<7xindex>, %arg1: index, %arg2: vector<3xindex>, %arg3: vector<6xindex>, %arg4: index, %arg5: index, %arg6: index) -> index {
  %c7 = arith.constant 7 : index
  %c6 = arith.constant 6 : index
  %0 = arith.remui %arg1, %c7 : index
  %1 = vector.transfer_read %arg0[%0], %c6 {in_bounds = [true], permutation_map = #map} : memref<7xindex>, vector<3xindex>
  %2 = vector.shuffle %1, %arg2 [0, 3, 1, 4, 2, 5, -1] : vector<3xindex>, vector<3xindex>
  %3 = vector.extract_strided_slice %2 {offsets = [0], sizes = [6], strides = [1]} : vector<7xindex> to vector<6xindex>
  %4 = arith.muli %3, %arg3 : vector<6xindex>
  %5 = vector.multi_reduction <add>, %4, %arg4 [0] : vector<6xindex> to index
  %6 = vector.broadcast %arg5 : index to vector<3xindex>
  %7 = vector.broadcast %5 : index to vector<3xindex>
  %8 = arith.muli %6, %7 : vector<3xindex>
  %9 = vector.multi_reduction <add>, %8, %arg6 [0] : vector<3xindex> to index
  return %9 : index
}
