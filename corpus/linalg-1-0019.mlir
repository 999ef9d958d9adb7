#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (d0, d0)>
func.func @compute(%arg0: tensor<3xf32>, %arg1: f32) -> (tensor<3xf32>, tensor<3x3xf32>, tensor<3x3xf32>) {
  %cst = arith.constant dense<-4.000000e+00> : tensor<3xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %concat = tensor.concat dim(0) %cst : (tensor<3xf32>) -> tensor<3xf32>
  %0 = scf.for %arg2 = %c0 to %c0 step %c1 iter_args(%arg3 = %concat) -> (tensor<3xf32>) {
    %extracted_slice_0 = tensor.extract_slice %arg3[0] [3] [1] : tensor<3xf32> to tensor<3xf32>
    %6 = linalg.sub ins(%arg0, %extracted_slice_0 : tensor<3xf32>, tensor<3xf32>) outs(%extracted_slice_0 : tensor<3xf32>) -> tensor<3xf32>
    %inserted_slice = tensor.insert_slice %6 into %arg3[0] [3] [1] : tensor<3xf32> into tensor<3xf32>
    scf.yield %inserted_slice : tensor<3xf32>
  }
  %1 = tensor.empty() : tensor<3x3xf32>
  %2 = linalg.fill ins(%arg1 : f32) outs(%1 : tensor<3x3xf32>) -> tensor<3x3xf32>
  %3 = tensor.empty() : tensor<3x3xf32>
  %4 = linalg.fill ins(%arg1 : f32) outs(%3 : tensor<3x3xf32>) -> tensor<3x3xf32>
  %5:2 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["parallel"]} ins(%concat : tensor<3xf32>) outs(%2, %4 : tensor<3x3xf32>, tensor<3x3xf32>) {
  ^bb0(%in: f32, %out: f32, %out_0: f32):
    %cst_1 = arith.constant 7.500000e+00 : f32
    %6 = arith.maximumf %in, %cst_1 : f32
    linalg.yield %6, %6 : f32, f32
  } -> (tensor<3x3xf32>, tensor<3x3xf32>)
  %extracted_slice = tensor.extract_slice %5#1[0, 0] [3, 3] [1, 1] : tensor<3x3xf32> to tensor<3x3xf32>
  return %0, %5#0, %extracted_slice : tensor<3xf32>, tensor<3x3xf32>, tensor<3x3xf32>
}
