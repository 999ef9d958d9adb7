#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> ()>
#map2 = affine_map<(d0, d1, d2) -> (d1, d2)>
func.func @compute(%arg0: tensor<5x3xf32>) -> (tensor<5x3xf32>, tensor<?x4xf64>, tensor<6x4xf64>, tensor<6x4xf32>) {
  %cst = arith.constant dense<-1.350000e+01> : tensor<5x3xf32>
  %cst_0 = arith.constant -1.325000e+01 : f32
  %cst_1 = arith.constant 0.000000e+00 : f32
  %cst_2 = arith.constant dense<-1.300000e+01> : tensor<3x4xf32>
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c4 = arith.constant 4 : index
  %cast = tensor.cast %arg0 : tensor<5x3xf32> to tensor<?x?xf32>
  %cast_3 = tensor.cast %cst : tensor<5x3xf32> to tensor<?x?xf32>
  %0 = tensor.empty() : tensor<5x3xf32>
  %cast_4 = tensor.cast %0 : tensor<5x3xf32> to tensor<?x?xf32>
  %mapped = linalg.map ins(%cast, %cast_3 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%cast_4 : tensor<?x?xf32>)
    (%in: f32, %in_9: f32, %init: f32) {
      %6 = arith.subf %in_9, %in : f32
      linalg.yield %6 : f32
    }
  %cast_5 = tensor.cast %cst_2 : tensor<3x4xf32> to tensor<?x?xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map1, #map1, #map2], iterator_types = ["reduction", "parallel", "parallel"]} ins(%arg0, %cst_0, %cst_1 : tensor<5x3xf32>, f32, f32) outs(%cast_5 : tensor<?x?xf32>) {
  ^bb0(%in: f32, %in_9: f32, %in_10: f32, %out: f32):
    %6 = linalg.index 0 : index
    %7 = arith.index_cast %6 : index to i32
    %8 = arith.sitofp %7 : i32 to f32
    %9 = linalg.index 1 : index
    %10 = arith.index_cast %9 : index to i32
    %11 = arith.sitofp %10 : i32 to f32
    %12 = arith.divf %11, %8 : f32
    %13 = arith.addf %in, %in_9 : f32
    %14 = arith.subf %13, %in_10 : f32
    %15 = arith.subf %14, %12 : f32
    %16 = arith.maxnumf %out, %15 : f32
    linalg.yield %16 : f32
  } -> tensor<?x?xf32>
  %2 = tensor.empty(%c3) : tensor<?x4xf64>
  %3 = linalg.copy ins(%1 : tensor<?x?xf32>) outs(%2 : tensor<?x4xf64>) -> tensor<?x4xf64>
  %cast_6 = tensor.cast %3 : tensor<?x4xf64> to tensor<3x4xf64>
  %concat = tensor.concat dim(0) %cast_6, %cast_6 : (tensor<3x4xf64>, tensor<3x4xf64>) -> tensor<6x4xf64>
  %4 = tensor.empty(%c6, %c4) : tensor<?x?xf32>
  %5 = linalg.copy ins(%concat : tensor<6x4xf64>) outs(%4 : tensor<?x?xf32>) -> tensor<?x?xf32>
  %cast_7 = tensor.cast %mapped : tensor<?x?xf32> to tensor<5x3xf32>
  %cast_8 = tensor.cast %5 : tensor<?x?xf32> to tensor<6x4xf32>
  return %cast_7, %3, %concat, %cast_8 : tensor<5x3xf32>, tensor<?x4xf64>, tensor<6x4xf64>, tensor<6x4xf32>
}
