#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> ()>
#map2 = affine_map<(d0, d1, d2) -> (d1)>
#map3 = affine_map<(d0, d1, d2) -> (d0)>
#map4 = affine_map<(d0, d1, d2) -> (d2)>
func.func @compute(%arg0: tensor<2x4x4xf32>, %arg1: f32, %arg2: tensor<4x2x4xf32>, %arg3: tensor<f32>, %arg4: f32) -> (tensor<2x4x4xf32>, tensor<?x?x?xf32>, tensor<?x?x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.empty() : tensor<2x4x4xf32>
  %cast = tensor.cast %arg2 : tensor<4x2x4xf32> to tensor<4x2x?xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %arg1 : tensor<2x4x4xf32>, f32) outs(%0 : tensor<2x4x4xf32>) {
  ^bb0(%in: f32, %in_4: f32, %out: f32):
    %8 = linalg.index 0 : index
    %9 = linalg.index 1 : index
    %10 = linalg.index 2 : index
    %11 = affine.apply #map2(%8, %9, %10)
    %12 = linalg.index 0 : index
    %13 = linalg.index 1 : index
    %14 = linalg.index 2 : index
    %15 = affine.apply #map3(%12, %13, %14)
    %16 = linalg.index 0 : index
    %17 = linalg.index 1 : index
    %18 = linalg.index 2 : index
    %19 = affine.apply #map4(%16, %17, %18)
    %extracted = tensor.extract %cast[%11, %15, %19] : tensor<4x2x?xf32>
    %20 = arith.mulf %extracted, %in_4 : f32
    %21 = arith.subf %in, %20 : f32
    linalg.yield %21 : f32
  } -> tensor<2x4x4xf32>
  %2 = tensor.empty() : tensor<2x4x4xf32>
  %3 = tensor.empty() : tensor<2x4x4xf32>
  %4:2 = linalg.generic {indexing_maps = [#map, #map1, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %arg3 : tensor<2x4x4xf32>, tensor<f32>) outs(%2, %3 : tensor<2x4x4xf32>, tensor<2x4x4xf32>) {
  ^bb0(%in: f32, %in_4: f32, %out: f32, %out_5: f32):
    %8 = arith.subf %in_4, %in : f32
    %cst = arith.constant 1.600000e+01 : f32
    %9 = arith.divf %in, %cst : f32
    %10 = math.atanh %9 : f32
    %11 = arith.subf %8, %10 : f32
    linalg.yield %8, %11 : f32, f32
  } -> (tensor<2x4x4xf32>, tensor<2x4x4xf32>)
  %dim = tensor.dim %1, %c0 : tensor<2x4x4xf32>
  %dim_0 = tensor.dim %1, %c1 : tensor<2x4x4xf32>
  %dim_1 = tensor.dim %1, %c1 : tensor<2x4x4xf32>
  %5 = tensor.empty(%dim, %dim_0, %dim_1) : tensor<?x?x?xf32>
  %dim_2 = tensor.dim %1, %c0 : tensor<2x4x4xf32>
  %dim_3 = tensor.dim %1, %c1 : tensor<2x4x4xf32>
  %6 = tensor.empty(%dim_2, %dim_3) : tensor<?x?x4xf32>
  %7:2 = linalg.generic {indexing_maps = [#map, #map1, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4#1, %arg4 : tensor<2x4x4xf32>, f32) outs(%5, %6 : tensor<?x?x?xf32>, tensor<?x?x4xf32>) {
  ^bb0(%in: f32, %in_4: f32, %out: f32, %out_5: f32):
    %8 = arith.extf %in_4 : f32 to f64
    %9 = arith.truncf %8 : f64 to f32
    %10 = arith.subf %in, %9 : f32
    %11 = arith.divf %in_4, %9 : f32
    %cst = arith.constant -3.276800e+04 : f32
    %12 = arith.divf %11, %cst : f32
    linalg.yield %10, %12 : f32, f32
  } -> (tensor<?x?x?xf32>, tensor<?x?x4xf32>)
  return %4#0, %7#0, %7#1 : tensor<2x4x4xf32>, tensor<?x?x?xf32>, tensor<?x?x4xf32>
}
