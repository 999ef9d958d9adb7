#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: tensor<3x3xi32>, %arg1: tensor<3x3xi32>) -> (tensor<3x3xi32>, tensor<3x3xi32>) {
  %0 = tensor.empty() : tensor<3x3xi32>
  %1 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg1 : tensor<3x3xi32>, tensor<3x3xi32>) outs(%0 : tensor<3x3xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %4 = linalg.index 0 : index
    %5 = arith.index_cast %4 : index to i32
    %6 = linalg.index 1 : index
    %7 = arith.index_cast %6 : index to i32
    %8 = arith.addi %in, %in_0 : i32
    %9 = arith.subi %8, %5 : i32
    %10 = arith.addi %9, %7 : i32
    linalg.yield %10 : i32
  } -> tensor<3x3xi32>
  %2 = tensor.empty() : tensor<3x3xi32>
  %3 = linalg.add ins(%arg1, %arg0 : tensor<3x3xi32>, tensor<3x3xi32>) outs(%2 : tensor<3x3xi32>) -> tensor<3x3xi32>
  return %1, %3 : tensor<3x3xi32>, tensor<3x3xi32>
}
