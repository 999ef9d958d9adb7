#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: tensor<2x2xf32>, %arg1: f32, %arg2: tensor<3x2xf32>, %arg3: tensor<3xf32>) -> (tensor<3x4xf32>, tensor<3x2xf32>, tensor<3xf32>) {
  %padded = tensor.pad %arg0 low[1, 0] high[0, 0] {
  ^bb0(%arg4: index, %arg5: index):
    tensor.yield %arg1 : f32
  } : tensor<2x2xf32> to tensor<3x2xf32>
  %padded_0 = tensor.pad %padded low[0, 0] high[0, 2] {
  ^bb0(%arg4: index, %arg5: index):
    tensor.yield %arg1 : f32
  } : tensor<3x2xf32> to tensor<3x4xf32>
  %0 = tensor.empty() : tensor<3x2xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%padded, %padded, %arg2 : tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>) outs(%0 : tensor<3x2xf32>) {
  ^bb0(%in: f32, %in_2: f32, %in_3: f32, %out: f32):
    %2 = arith.negf %in_3 : f32
    %3 = arith.addf %in, %in_2 : f32
    %4 = arith.addf %3, %2 : f32
    linalg.yield %4 : f32
  } -> tensor<3x2xf32>
  %padded_1 = tensor.pad %arg3 low[0] high[0] {
  ^bb0(%arg4: index):
    tensor.yield %arg1 : f32
  } : tensor<3xf32> to tensor<3xf32>
  return %padded_0, %1, %padded_1 : tensor<3x4xf32>, tensor<3x2xf32>, tensor<3xf32>
}
