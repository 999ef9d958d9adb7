#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d3, d1, d0)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d2, d0, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d1, d2)>
func.func @compute(%arg0: tensor<2x5xi32>, %arg1: tensor<1x2x2xi32>) -> (tensor<2x5xi32>, tensor<3x1x2xi32>) {
  %c2147483647_i32 = arith.constant 2147483647 : i32
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<2x5xi32>
  %1 = linalg.add ins(%arg0, %arg0 : tensor<2x5xi32>, tensor<2x5xi32>) outs(%0 : tensor<2x5xi32>) -> tensor<2x5xi32>
  %2 = tensor.empty() : tensor<2x5xi32>
  %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%1 : tensor<2x5xi32>) outs(%2 : tensor<2x5xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x5xi32>
  %4 = tensor.empty() : tensor<2x5xi32>
  %5 = linalg.sub ins(%3, %3 : tensor<2x5xi32>, tensor<2x5xi32>) outs(%4 : tensor<2x5xi32>) -> tensor<2x5xi32>
  %6 = tensor.empty() : tensor<2x3x2xi32>
  %7 = linalg.fill ins(%c2147483647_i32 : i32) outs(%6 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %8 = tensor.empty() : tensor<3x1xi32>
  %9 = linalg.fill ins(%c0_i32 : i32) outs(%8 : tensor<3x1xi32>) -> tensor<3x1xi32>
  %10 = linalg.contract indexing_maps = [#map1, #map2, #map3] {cast = #linalg.type_fn<cast_unsigned>} ins(%7, %arg1 : tensor<2x3x2xi32>, tensor<1x2x2xi32>) outs(%9 : tensor<3x1xi32>) -> tensor<3x1xi32>
  %11 = tensor.empty() : tensor<3x1x2xi32>
  %broadcasted = linalg.broadcast ins(%10 : tensor<3x1xi32>) outs(%11 : tensor<3x1x2xi32>) dimensions = [2] 
  return %5, %broadcasted : tensor<2x5xi32>, tensor<3x1x2xi32>
}
