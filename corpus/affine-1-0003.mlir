#map = affine_map<(d0) -> (d0, d0)>
func.func @compute(%arg0: index) -> index {
  %0 = affine.min #map(%arg0)
  return %0 : index
}
