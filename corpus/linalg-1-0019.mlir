#map = affine_map<() -> ()>
#map1 = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d4, d2 + d5, d3 * 2 + d6)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d1, d4, d5, d6)>
#map3 = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>
#map4 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 + d4 * 2, d2 + d5, d3)>
#map5 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5, d3)>
#map6 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>
func.func @compute(%arg0: tensor<2xf32>, %arg1: tensor<f64>, %arg2: tensor<f64>, %arg3: tensor<2x2x1x2xf32>, %arg4: tensor<2x2x2x2xf32>, %arg5: tensor<1x3xf32>, %arg6: tensor<1x3xf32>) -> (tensor<f64>, tensor<f64>, tensor<2x2x2x2xf32>, tensor<f64>, tensor<3xf32>, tensor<2x1x1x2xf32>) {
  %cst = arith.constant dense<-1.150000e+01> : tensor<2x2x2x4xf32>
  %cst_0 = arith.constant -8.500000e+00 : f64
  %c0 = arith.constant 0 : index
  %cst_1 = arith.constant sparse<[[0, 0, 0, 1], [0, 0, 0, 0]], [-9.500000e+00, 1.000000e+00]> : tensor<2x3x1x2xf32>
  %cst_2 = arith.constant dense<3.750000e+00> : tensor<2x1x2xf32>
  %cst_3 = arith.constant sparse<[[1, 0, 0, 1], [0, 0, 0, 0]], [8.500000e+00, 1.425000e+01]> : tensor<2x1x1x2xf32>
  %0 = linalg.dot ins(%arg0, %arg0 : tensor<2xf32>, tensor<2xf32>) outs(%arg1 : tensor<f64>) -> tensor<f64>
  %1 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = []} ins(%0, %arg2 : tensor<f64>, tensor<f64>) outs(%arg2 : tensor<f64>) {
  ^bb0(%in: f64, %in_5: f64, %out: f64):
    %c-1_i32 = arith.constant -1 : i32
    %4 = math.fpowi %in_5, %c-1_i32 : f64, i32
    %5 = arith.subf %in, %4 : f64
    linalg.yield %5 : f64
  } -> tensor<f64>
  %cast = tensor.cast %arg4 : tensor<2x2x2x2xf32> to tensor<2x?x?x?xf32>
  %2 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%cst, %arg3 : tensor<2x2x2x4xf32>, tensor<2x2x1x2xf32>) outs(%cast : tensor<2x?x?x?xf32>) {
  ^bb0(%in: f32, %in_5: f32, %out: f32):
    %4 = arith.addf %out, %in : f32
    linalg.yield %4 : f32
  } -> tensor<2x?x?x?xf32>
  %inserted_slice = tensor.insert_slice %arg6 into %arg5[0, 0] [1, 3] [1, 1] : tensor<1x3xf32> into tensor<1x3xf32>
  %inserted = tensor.insert %cst_0 into %arg2[] : tensor<f64>
  %extracted_slice = tensor.extract_slice %inserted_slice[%c0, %c0] [1, 3] [1, 1] : tensor<1x3xf32> to tensor<3xf32>
  %3 = linalg.generic {indexing_maps = [#map4, #map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_1, %cst_2 : tensor<2x3x1x2xf32>, tensor<2x1x2xf32>) outs(%cst_3 : tensor<2x1x1x2xf32>) {
  ^bb0(%in: f32, %in_5: f32, %out: f32):
    %4 = arith.negf %in : f32
    %5 = arith.mulf %4, %in_5 : f32
    %6 = arith.addf %out, %5 : f32
    linalg.yield %6 : f32
  } -> tensor<2x1x1x2xf32>
  %cast_4 = tensor.cast %2 : tensor<2x?x?x?xf32> to tensor<2x2x2x2xf32>
  return %0, %1, %cast_4, %inserted, %extracted_slice, %3 : tensor<f64>, tensor<f64>, tensor<2x2x2x2xf32>, tensor<f64>, tensor<3xf32>, tensor<2x1x1x2xf32>
}
