#map = affine_map<()[s0] -> (s0, 1, 5)>
func.func @compute(%arg0: index) -> index {
  %0 = affine.max #map()[%arg0]
  return %0 : index
}
