func.func @compute(%arg0: tensor<2x2xf32>, %arg1: tensor<4x2xf32>) -> tensor<6x4xf32> {
  %0 = tensor.empty() : tensor<2x2xf32>
  %transposed = linalg.transpose ins(%arg0 : tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) permutation = [1, 0] 
  %concat = tensor.concat dim(1) %transposed, %transposed : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x4xf32>
  %1 = tensor.empty() : tensor<4x2xf32>
  %transposed_0 = linalg.transpose ins(%concat : tensor<2x4xf32>) outs(%1 : tensor<4x2xf32>) permutation = [1, 0] 
  %2 = tensor.empty() : tensor<4x2xf32>
  %transposed_1 = linalg.transpose ins(%transposed_0 : tensor<4x2xf32>) outs(%2 : tensor<4x2xf32>) permutation = [0, 1] 
  %concat_2 = tensor.concat dim(1) %arg1, %transposed_1, %transposed_1 : (tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x6xf32>
  %3 = tensor.empty() : tensor<6x4xf32>
  %transposed_3 = linalg.transpose ins(%concat_2 : tensor<4x6xf32>) outs(%3 : tensor<6x4xf32>) permutation = [1, 0] 
  return %transposed_3 : tensor<6x4xf32>
}
