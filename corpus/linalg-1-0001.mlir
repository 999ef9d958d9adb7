func.func @compute(%arg0: tensor<3x2xf32>) -> tensor<2xf32> {
  %cst = arith.constant 3.500000e+00 : f32
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %cst_0 = arith.constant 7.250000e+00 : f32
  %c0 = arith.constant 0 : index
  %0 = tensor.empty() : tensor<7x2xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<7x2xf32>) -> tensor<7x2xf32>
  %inserted_slice = tensor.insert_slice %arg0 into %1[2, 0] [3, 2] [%c2, %c1] : tensor<3x2xf32> into tensor<7x2xf32>
  %extracted_slice = tensor.extract_slice %inserted_slice[3, 1] [2, 1] [3, 1] : tensor<7x2xf32> to tensor<2x1xf32>
  %concat = tensor.concat dim(0) %extracted_slice : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %inserted = tensor.insert %cst_0 into %concat[%c1, %c0] : tensor<2x1xf32>
  %extracted_slice_1 = tensor.extract_slice %inserted[0, 0] [2, 1] [1, 1] : tensor<2x1xf32> to tensor<2x1xf32>
  %from_elements = tensor.from_elements %c2 : tensor<1xindex>
  %reshape = tensor.reshape %extracted_slice_1(%from_elements) : (tensor<2x1xf32>, tensor<1xindex>) -> tensor<2xf32>
  %2 = arith.mulf %reshape, %reshape : tensor<2xf32>
  return %2 : tensor<2xf32>
}
