func.func private @callee0(%arg0: tensor<?x5x1x2xi32>, %arg1: tensor<?x5x?x2xi32>) -> (tensor<?x5x?x2xi32>, tensor<2x1x5x3xi32>) {
  %0 = tosa.const_shape  {values = dense<[2, 1, 5, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.reshape %arg0, %0 : (tensor<?x5x1x2xi32>, !tosa.shape<4>) -> tensor<2x1x5x3xi32>
  return %arg1, %1 : tensor<?x5x?x2xi32>, tensor<2x1x5x3xi32>
}
func.func @compute(%arg0: tensor<3x5x1x2xi32>) -> (tensor<?x5x?x2xi32>, tensor<2x1x5x3xi32>, tensor<3x1x1x2xi32>) {
  %0 = "tosa.const"() <{values = dense<[[[[-81, 123]], [[-10, -5]], [[-2, 1]], [[1, -100]]], [[[86, -31]], [[77, -1]], [[69, -1]], [[-32, 31]]], [[[17, -1]], [[-2, 2]], [[95, -85]], [[68, 30]]]]> : tensor<3x4x1x2xi8>}> : () -> tensor<3x4x1x2xi8>
  %1 = tosa.const_shape  {values = dense<[3, 3, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %2 = tosa.const_shape  {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.const_shape  {values = dense<[2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.resize %0, %1, %2, %3 {mode = BILINEAR} : (tensor<3x4x1x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<3x5x1x2xi32>
  %cast = tensor.cast %4 : tensor<3x5x1x2xi32> to tensor<?x5x1x2xi32>
  %cast_0 = tensor.cast %arg0 : tensor<3x5x1x2xi32> to tensor<?x5x?x2xi32>
  %5:2 = call @callee0(%cast, %cast_0) : (tensor<?x5x1x2xi32>, tensor<?x5x?x2xi32>) -> (tensor<?x5x?x2xi32>, tensor<2x1x5x3xi32>)
  %6 = tosa.reduce_max %4 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<3x5x1x2xi32>) -> tensor<3x1x1x2xi32>
  %7 = "tosa.const"() <{values = dense<[[[[1052520375, 2079425429]]], [[[1683661462, 1584854243]]], [[[1389252693, 1648052239]]]]> : tensor<3x1x1x2xi32>}> : () -> tensor<3x1x1x2xi32>
  %8 = "tosa.const"() <{values = dense<[[[[31, 30]]], [[[31, 36]]], [[[32, 34]]]]> : tensor<3x1x1x2xi8>}> : () -> tensor<3x1x1x2xi8>
  %9 = tosa.apply_scale %6, %7, %8 {rounding_mode = DOUBLE_ROUND} : (tensor<3x1x1x2xi32>, tensor<3x1x1x2xi32>, tensor<3x1x1x2xi8>) -> tensor<3x1x1x2xi32>
  return %5#0, %5#1, %9 : tensor<?x5x?x2xi32>, tensor<2x1x5x3xi32>, tensor<3x1x1x2xi32>
}
