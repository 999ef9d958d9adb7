func.func @compute(%arg0: tensor<4x1xi32>) -> (tensor<4x1xi32>, tensor<?x?xi32>) {
  %0 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape  {values = dense<[4, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.slice %arg0, %0, %1 : (tensor<4x1xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<4x1xi32>
  %3 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.const_shape  {values = dense<[4, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.slice %2, %3, %4 : (tensor<4x1xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<4x1xi32>
  %6 = "tosa.const"() <{values = dense<2> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %cast = tensor.cast %6 : tensor<1x2xi32> to tensor<?x2xi32>
  %7 = tosa.logical_right_shift %5, %cast : (tensor<4x1xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
  %cast_0 = tensor.cast %7 : tensor<?x2xi32> to tensor<?x?xi32>
  %8 = "tosa.const"() <{values = dense<-2147483648> : tensor<4x2xi32>}> : () -> tensor<4x2xi32>
  %9 = tosa.maximum %cast_0, %8 {nan_mode = IGNORE} : (tensor<?x?xi32>, tensor<4x2xi32>) -> tensor<?x?xi32>
  return %2, %9 : tensor<4x1xi32>, tensor<?x?xi32>
}
