#map = affine_map<(d0) -> (d0)>
func.func @compute(%arg0: tensor<1x1xi32>, %arg1: tensor<1x2xi32>, %arg2: tensor<2xi32>, %arg3: tensor<2xi32>, %arg4: tensor<3xi32>) -> (tensor<1xi32>, tensor<i32>, tensor<3xi32>, tensor<6xi32>) {
  %c-2_i32 = arith.constant -2 : i32
  %c1_i32 = arith.constant 1 : i32
  %c3_i32 = arith.constant 3 : i32
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<1x1xi32> into tensor<1xi32>
  %extracted_slice = tensor.extract_slice %arg1[0, 1] [1, 1] [1, 1] : tensor<1x2xi32> to tensor<i32>
  %0 = tensor.empty() : tensor<1xi32>
  %1 = linalg.fill ins(%c-2_i32 : i32) outs(%0 : tensor<1xi32>) -> tensor<1xi32>
  %2 = linalg.conv_1d ins(%arg2, %arg3 : tensor<2xi32>, tensor<2xi32>) outs(%1 : tensor<1xi32>) -> tensor<1xi32>
  %3 = tensor.empty() : tensor<1xi32>
  %4 = linalg.add ins(%2, %2 : tensor<1xi32>, tensor<1xi32>) outs(%3 : tensor<1xi32>) -> tensor<1xi32>
  %inserted_slice = tensor.insert_slice %4 into %arg4[2] [1] [1] : tensor<1xi32> into tensor<3xi32>
  %5 = tensor.empty() : tensor<3xi32>
  %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%inserted_slice : tensor<3xi32>) outs(%5 : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %c1_i32 : i32
  } -> tensor<3xi32>
  %padded = tensor.pad %inserted_slice nofold low[2] high[1] {
  ^bb0(%arg5: index):
    tensor.yield %c3_i32 : i32
  } : tensor<3xi32> to tensor<6xi32>
  return %collapsed, %extracted_slice, %6, %padded : tensor<1xi32>, tensor<i32>, tensor<3xi32>, tensor<6xi32>
}
