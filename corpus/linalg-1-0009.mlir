func.func @compute(%arg0: tensor<3x2xi32>, %arg1: i32, %arg2: tensor<2xf64>) -> (tensor<3x2xi32>, tensor<3x2x5xi32>, tensor<1xf64>) {
  %c0 = arith.constant 0 : index
  %inserted = tensor.insert %arg1 into %arg0[%c0, %c0] : tensor<3x2xi32>
  %0 = tensor.empty() : tensor<3x2x5xi32>
  %broadcasted = linalg.broadcast ins(%arg0 : tensor<3x2xi32>) outs(%0 : tensor<3x2x5xi32>) dimensions = [2] 
  %extracted_slice = tensor.extract_slice %arg2[1] [1] [1] : tensor<2xf64> to tensor<1xf64>
  return %inserted, %broadcasted, %extracted_slice : tensor<3x2xi32>, tensor<3x2x5xi32>, tensor<1xf64>
}
