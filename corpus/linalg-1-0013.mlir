#map = affine_map<(d0) -> (d0)>
func.func @compute(%arg0: tensor<2x1xf32>, %arg1: tensor<3x2x3xf32>, %arg2: tensor<3x2x3xf32>, %arg3: tensor<1xf32>, %arg4: tensor<1xf32>) -> (tensor<3x2x3xf32>, tensor<3x2x3xf32>, tensor<1xf32>, f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %cast = tensor.cast %arg0 : tensor<2x1xf32> to tensor<?x1xf32>
  %0 = tensor.empty(%c1, %c2) : tensor<?x?x1xf32>
  %inserted_slice = tensor.insert_slice %cast into %0[0, 0, 0] [1, %c2, 1] [1, 1, 1] : tensor<?x1xf32> into tensor<?x?x1xf32>
  %inserted_slice_0 = tensor.insert_slice %inserted_slice into %arg1[1, %c0, %c2] [%c1, %c2, 1] [1, %c1, 1] : tensor<?x?x1xf32> into tensor<3x2x3xf32>
  %cast_1 = tensor.cast %arg2 : tensor<3x2x3xf32> to tensor<?x2x?xf32>
  %cast_2 = tensor.cast %cast_1 : tensor<?x2x?xf32> to tensor<3x2x3xf32>
  %1 = arith.addf %inserted_slice_0, %cast_2 : tensor<3x2x3xf32>
  %inserted_slice_3 = tensor.insert_slice %arg3 into %arg3[0] [1] [1] : tensor<1xf32> into tensor<1xf32>
  %2 = scf.for %arg5 = %c0 to %c0 step %c1 iter_args(%arg6 = %inserted_slice_3) -> (tensor<1xf32>) {
    %cast_4 = tensor.cast %arg4 : tensor<1xf32> to tensor<?xf32>
    %3 = tensor.empty(%c1) : tensor<?xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel"]} ins(%arg6, %arg6, %cast_4 : tensor<1xf32>, tensor<1xf32>, tensor<?xf32>) outs(%3 : tensor<?xf32>) {
    ^bb0(%in: f32, %in_7: f32, %in_8: f32, %out: f32):
      %7 = math.absf %in_8 : f32
      %8 = arith.addf %in, %in_7 : f32
      %9 = arith.subf %8, %7 : f32
      linalg.yield %9 : f32
    } -> tensor<?xf32>
    %extracted_5 = tensor.extract %4[%c0] : tensor<?xf32>
    %5 = arith.remui %arg5, %c1 : index
    %extracted_6 = tensor.extract %arg6[%5] : tensor<1xf32>
    %6 = arith.subf %extracted_5, %extracted_6 : f32
    %inserted = tensor.insert %6 into %arg6[%5] : tensor<1xf32>
    scf.yield %inserted : tensor<1xf32>
  }
  %extracted = tensor.extract %2[%c0] : tensor<1xf32>
  return %inserted_slice_0, %1, %inserted_slice_3, %extracted : tensor<3x2x3xf32>, tensor<3x2x3xf32>, tensor<1xf32>, f32
}
