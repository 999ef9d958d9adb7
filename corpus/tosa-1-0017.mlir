func.func private @callee0(%arg0: tensor<2x?x3xf32>, %arg1: tensor<2x?x?xf32>) -> (tensor<2x?x?xf32>, tensor<2x2x3xf32>, tensor<2x1x3xf32>) {
  %0 = "tosa.const"() <{values = dense<-1.175000e+01> : tensor<12xf32>}> : () -> tensor<12xf32>
  %1 = tosa.const_shape  {values = dense<[2, 2, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %2 = tosa.reshape %0, %1 : (tensor<12xf32>, !tosa.shape<3>) -> tensor<2x2x3xf32>
  %3 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %4 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %5 = tosa.matmul %2, %arg0, %3, %4 : (tensor<2x2x3xf32>, tensor<2x?x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x2x3xf32>
  %6 = tosa.reduce_max %5 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x2x3xf32>) -> tensor<2x1x3xf32>
  return %arg1, %5, %6 : tensor<2x?x?xf32>, tensor<2x2x3xf32>, tensor<2x1x3xf32>
}
func.func @compute(%arg0: tensor<8x3xf32>) -> (tensor<8x1xf32>, tensor<2x3x3xf32>, tensor<2x?x?xf32>, tensor<2x?x?xf32>, tensor<2x2x3xf32>, tensor<2x1x3xf32>) {
  %0 = tosa.reduce_max %arg0 {axis = 1 : i32, nan_mode = IGNORE} : (tensor<8x3xf32>) -> tensor<8x1xf32>
  %1 = "tosa.const"() <{values = dense<3.89137959> : tensor<2x3x3xf32>}> : () -> tensor<2x3x3xf32>
  %2 = tosa.erf %1 : (tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  %cast = tensor.cast %2 : tensor<2x3x3xf32> to tensor<2x?x3xf32>
  %cast_0 = tensor.cast %cast : tensor<2x?x3xf32> to tensor<2x?x?xf32>
  %3:3 = call @callee0(%cast, %cast_0) : (tensor<2x?x3xf32>, tensor<2x?x?xf32>) -> (tensor<2x?x?xf32>, tensor<2x2x3xf32>, tensor<2x1x3xf32>)
  return %0, %2, %cast_0, %3#0, %3#1, %3#2 : tensor<8x1xf32>, tensor<2x3x3xf32>, tensor<2x?x?xf32>, tensor<2x?x?xf32>, tensor<2x2x3xf32>, tensor<2x1x3xf32>
}
