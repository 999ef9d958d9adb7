#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
func.func @compute(%arg0: tensor<2x2xf32>, %arg1: f32, %arg2: tensor<1x1x1xi32>, %arg3: tensor<1x1x2xi32>, %arg4: tensor<1x2x1xi32>) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x2x1xi32>) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cst = arith.constant dense<33554433> : tensor<1x1x2xi32>
  %0 = tensor.empty() : tensor<2x2xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg0 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %8 = arith.negf %in : f32
    %9 = arith.mulf %8, %in_0 : f32
    linalg.yield %9 : f32
  } -> tensor<2x2xf32>
  %2 = tensor.empty() : tensor<2x2xf32>
  %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%1 : tensor<2x2xf32>) outs(%2 : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2xf32>
  %4 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %3) -> (tensor<2x2xf32>) {
    %8 = arith.remui %arg5, %c2 : index
    %9 = arith.remui %arg5, %c2 : index
    %inserted = tensor.insert %arg1 into %arg6[%8, %9] : tensor<2x2xf32>
    %10 = linalg.sub ins(%inserted, %arg6 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%arg6 : tensor<2x2xf32>) -> tensor<2x2xf32>
    scf.yield %10 : tensor<2x2xf32>
  }
  %5 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg2, %cst : tensor<1x1x1xi32>, tensor<1x1x2xi32>) outs(%arg3 : tensor<1x1x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %8 = arith.muli %in, %in_0 : i32
    %9 = arith.addi %out, %8 : i32
    linalg.yield %9 : i32
  } -> tensor<1x1x2xi32>
  %6 = tensor.empty() : tensor<1x2x1xi32>
  %transposed = linalg.transpose ins(%5 : tensor<1x1x2xi32>) outs(%6 : tensor<1x2x1xi32>) permutation = [1, 2, 0] 
  %7 = linalg.elementwise kind=#linalg.elementwise_kind<mul> ins(%transposed, %arg4 : tensor<1x2x1xi32>, tensor<1x2x1xi32>) outs(%arg4 : tensor<1x2x1xi32>) -> tensor<1x2x1xi32>
  return %3, %4, %7 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x2x1xi32>
}
