func.func @compute(%arg0: tensor<2x2x2x3xf32>, %arg1: index) -> (f32, tensor<4x6xf32>, tensor<2x2x2x3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = arith.remui %arg1, %c3 : index
  %extracted = tensor.extract %arg0[%c0, %c0, %c1, %0] : tensor<2x2x2x3xf32>
  %1 = tensor.empty() : tensor<4x6xf32>
  %unpack = linalg.unpack %arg0 outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %1 : tensor<2x2x2x3xf32> -> tensor<4x6xf32>
  %2 = tensor.empty() : tensor<2x2x2x3xf32>
  %pack = linalg.pack %unpack outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %2 : tensor<4x6xf32> -> tensor<2x2x2x3xf32>
  return %extracted, %unpack, %pack : f32, tensor<4x6xf32>, tensor<2x2x2x3xf32>
}
