func.func @compute(%arg0: tensor<4xi1>, %arg1: tensor<4xi1>) -> tensor<2xi1> {
  %0 = tosa.logical_or %arg0, %arg1 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %1 = tosa.const_shape  {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>
  %2 = tosa.const_shape  {values = dense<3> : tensor<1xindex>} : () -> !tosa.shape<1>
  %3 = tosa.slice %0, %1, %2 : (tensor<4xi1>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xi1>
  %4 = tosa.const_shape  {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %5 = tosa.const_shape  {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %6 = tosa.slice %3, %4, %5 : (tensor<3xi1>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xi1>
  return %6 : tensor<2xi1>
}
