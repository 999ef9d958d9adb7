func.func @compute(%arg0: f32) -> (tensor<1x1xf32>, tensor<1xf32>) {
  %c1 = arith.constant 1 : index
  %from_elements = tensor.from_elements %arg0 : tensor<1x1xf32>
  %from_elements_0 = tensor.from_elements %c1, %c1 : tensor<2xindex>
  %reshape = tensor.reshape %from_elements(%from_elements_0) : (tensor<1x1xf32>, tensor<2xindex>) -> tensor<1x1xf32>
  %collapsed = tensor.collapse_shape %reshape [[0, 1]] : tensor<1x1xf32> into tensor<1xf32>
  return %reshape, %collapsed : tensor<1x1xf32>, tensor<1xf32>
}
