#map = affine_map<(d0) -> (d0)>
func.func @compute(%arg0: tensor<8xi64>, %arg1: f64, %arg2: tensor<4x16xf64>) -> (tensor<8xi64>, tensor<8x1xf32>, tensor<4x16xf64>) {
  %0 = tensor.empty() : tensor<8xf32>
  %1:2 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel"]} ins(%arg0, %arg0 : tensor<8xi64>, tensor<8xi64>) outs(%arg0, %0 : tensor<8xi64>, tensor<8xf32>) {
  ^bb0(%in: i64, %in_1: i64, %out: i64, %out_2: f32):
    %c14_i64 = arith.constant 14 : i64
    %4 = arith.andi %in_1, %c14_i64 : i64
    %5 = arith.xori %4, %in : i64
    %c3_i64 = arith.constant 3 : i64
    %6 = arith.subi %5, %c3_i64 : i64
    %7 = arith.sitofp %5 : i64 to f32
    %8 = arith.uitofp %in : i64 to f32
    %9 = arith.subf %7, %8 : f32
    %10 = arith.sitofp %6 : i64 to f32
    %11 = arith.subf %10, %9 : f32
    linalg.yield %6, %11 : i64, f32
  } -> (tensor<8xi64>, tensor<8xf32>)
  %expanded = tensor.expand_shape %1#1 [[0, 1]] output_shape [8, 1] : tensor<8xf32> into tensor<8x1xf32>
  %splat = tensor.splat %arg1 : tensor<8xf64>
  %2 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%1#1 : tensor<8xf32>) outs(%splat : tensor<8xf64>) -> tensor<8xf64>
  %3 = tensor.empty() : tensor<1x8xf64>
  %inserted_slice = tensor.insert_slice %2 into %3[0, 0] [1, 8] [1, 1] : tensor<8xf64> into tensor<1x8xf64>
  %inserted_slice_0 = tensor.insert_slice %inserted_slice into %arg2[2, 0] [1, 8] [1, 2] : tensor<1x8xf64> into tensor<4x16xf64>
  return %1#0, %expanded, %inserted_slice_0 : tensor<8xi64>, tensor<8x1xf32>, tensor<4x16xf64>
}
