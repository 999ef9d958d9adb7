func.func @compute(%arg0: tensor<2x2x2xi32>, %arg1: tensor<1x1x1xi32>) -> (tensor<2x2x2xi32>, tensor<2x2x2xi32>) {
  %extracted_slice = tensor.extract_slice %arg0[1, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<2x2x2xi32> to tensor<1x1x1xi32>
  %0 = tensor.empty() : tensor<1x1x1xi32>
  %1 = linalg.sub ins(%extracted_slice, %arg1 : tensor<1x1x1xi32>, tensor<1x1x1xi32>) outs(%0 : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  %inserted_slice = tensor.insert_slice %1 into %arg0[1, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<2x2x2xi32>
  %extracted_slice_0 = tensor.extract_slice %inserted_slice[1, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<2x2x2xi32> to tensor<1x1x1xi32>
  %2 = linalg.sub ins(%extracted_slice_0, %arg1 : tensor<1x1x1xi32>, tensor<1x1x1xi32>) outs(%extracted_slice_0 : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  %inserted_slice_1 = tensor.insert_slice %2 into %inserted_slice[1, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<2x2x2xi32>
  return %inserted_slice, %inserted_slice_1 : tensor<2x2x2xi32>, tensor<2x2x2xi32>
}
