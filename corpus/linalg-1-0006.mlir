func.func @compute(%arg0: i32, %arg1: tensor<3xi32>) -> (tensor<3x3xi32>, i32, i32, tensor<5x5xi32>) {
  %cst = arith.constant sparse<[[0, 1], [0, 2]], [2147483646, -2147483648]> : tensor<3x3xi32>
  %c0 = arith.constant 0 : index
  %cst_0 = arith.constant dense<[[67108865, 2147483647, 28], [-1, 48, 13], [-1, -2147483648, 128]]> : tensor<3x3xi32>
  %cst_1 = arith.constant dense<[[1, 49, 49, 49, 49], [49, 49, 49, 49, 49], [49, 49, 49, -1, -1]]> : tensor<3x5xi32>
  %cst_2 = arith.constant dense<[[-26, -28]]> : tensor<1x2xi32>
  %cst_3 = arith.constant dense<[[33554433, 33554433, 33554433, 1, 1], [1, 1, 0, 0, 0]]> : tensor<2x5xi32>
  %extracted_slice = tensor.extract_slice %cst[0, 0] [3, 3] [1, 1] : tensor<3x3xi32> to tensor<3x3xi32>
  %0 = vector.transfer_read %extracted_slice[%c0, %c0], %arg0 {in_bounds = [true, true]} : tensor<3x3xi32>, vector<3x3xi32>
  %1 = vector.transfer_write %0, %cst_0[%c0, %c0] {in_bounds = [true, true]} : vector<3x3xi32>, tensor<3x3xi32>
  %inserted_slice = tensor.insert_slice %1 into %cst_1[0, 2] [3, 3] [1, 1] : tensor<3x3xi32> into tensor<3x5xi32>
  %extracted = tensor.extract %inserted_slice[%c0, %c0] : tensor<3x5xi32>
  %extracted_slice_4 = tensor.extract_slice %inserted_slice[2, 3] [1, 2] [1, 1] : tensor<3x5xi32> to tensor<1x2xi32>
  %2 = tensor.empty() : tensor<1x2xi32>
  %3 = linalg.sub ins(%extracted_slice_4, %cst_2 : tensor<1x2xi32>, tensor<1x2xi32>) outs(%2 : tensor<1x2xi32>) -> tensor<1x2xi32>
  %inserted_slice_5 = tensor.insert_slice %3 into %inserted_slice[2, 3] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<3x5xi32>
  %extracted_6 = tensor.extract %arg1[%c0] : tensor<3xi32>
  %concat = tensor.concat dim(0) %cst_3, %inserted_slice_5 : (tensor<2x5xi32>, tensor<3x5xi32>) -> tensor<5x5xi32>
  %4 = tensor.empty() : tensor<5x5xi32>
  %5 = linalg.min ins(%concat, %concat : tensor<5x5xi32>, tensor<5x5xi32>) outs(%4 : tensor<5x5xi32>) -> tensor<5x5xi32>
  return %1, %extracted, %extracted_6, %5 : tensor<3x3xi32>, i32, i32, tensor<5x5xi32>
}
