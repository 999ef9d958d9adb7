func.func @compute(%arg0: tensor<5xf32>, %arg1: tensor<5xf32>, %arg2: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>) {
  %0 = tosa.const_shape  {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.reshape %arg2, %0 : (tensor<5xf32>, !tosa.shape<1>) -> tensor<5xf32>
  %2 = tosa.pow %1, %arg0 : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %1, %2 : tensor<5xf32>, tensor<5xf32>
}
