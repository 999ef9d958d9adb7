#map = affine_map<(d0, d1, d2) -> ()>
#map1 = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
func.func @compute() -> (tensor<?x?xi32>, tensor<1x1x1xi32>) {
  %cst = arith.constant dense<-10> : tensor<1x1xi32>
  %c36_i32 = arith.constant 36 : i32
  %cast = tensor.cast %cst : tensor<1x1xi32> to tensor<?x?xi32>
  %0 = tensor.empty() : tensor<1x1x1xi32>
  %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%c36_i32 : i32) outs(%0 : tensor<1x1x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x1x1xi32>
  return %cast, %1 : tensor<?x?xi32>, tensor<1x1x1xi32>
}
