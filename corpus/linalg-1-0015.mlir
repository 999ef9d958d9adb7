#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (0)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d3, d1, d2, d0)>
func.func @compute(%arg0: tensor<2x3x3x2xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<1xf32>) -> (tensor<3xf64>, tensor<2x1x1x2xf32>) {
  %cst = arith.constant dense<[1.225000e+01, 6.000000e+00, 8.250000e+00]> : tensor<3xf64>
  %cst_0 = arith.constant dense<[-3.500000e+00, 1.075000e+01, -1.050000e+01]> : tensor<3xf64>
  %cst_1 = arith.constant 5.250000e+00 : f32
  %0 = tensor.empty() : tensor<3xf64>
  %mapped = linalg.map ins(%cst, %cst_0 : tensor<3xf64>, tensor<3xf64>) outs(%0 : tensor<3xf64>)
    (%in: f64, %in_2: f64, %init: f64) {
      %6 = arith.subf %in_2, %in : f64
      linalg.yield %6 : f64
    }
  %1 = tensor.empty() : tensor<2x1x1x2xf32>
  %2 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<2x1x1x2xf32>) -> tensor<2x1x1x2xf32>
  %3 = linalg.pooling_nhwc_min {dilations = dense<2> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<2x3x3x2xf32>, tensor<2x2xf32>) outs(%2 : tensor<2x1x1x2xf32>) -> tensor<2x1x1x2xf32>
  %4 = tensor.empty() : tensor<2x1x1x2xf32>
  %5 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %arg2 : tensor<2x1x1x2xf32>, tensor<1xf32>) outs(%4 : tensor<2x1x1x2xf32>) {
  ^bb0(%in: f32, %in_2: f32, %out: f32):
    %6 = linalg.index 3 : index
    %7 = arith.index_castui %6 : index to i32
    %8 = arith.sitofp %7 : i32 to f32
    %cst_3 = arith.constant 7.000000e+00 : f32
    %9 = arith.divf %in_2, %cst_3 : f32
    %10 = arith.addf %in, %8 : f32
    %11 = arith.addf %10, %9 : f32
    linalg.yield %11 : f32
  } -> tensor<2x1x1x2xf32>
  return %mapped, %5 : tensor<3xf64>, tensor<2x1x1x2xf32>
}
