func.func private @callee0(%arg0: tensor<1x1x?x?xi32>, %arg1: tensor<1x?x?x?xi32>) -> (tensor<1x?x?x?xi32>, tensor<1x1x?x?xi32>) {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = tosa.negate %arg0, %0, %1 : (tensor<1x1x?x?xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x1x?x?xi32>
  return %arg1, %2 : tensor<1x?x?x?xi32>, tensor<1x1x?x?xi32>
}
func.func @compute(%arg0: tensor<2x2x2x2xi32>, %arg1: tensor<2x1x1x2xi32>) -> (tensor<1x?x?x?xi32>, tensor<2x1x8x2xi32>) {
  %0 = tosa.const_shape  {values = dense<[1, 1, 8, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.reshape %arg0, %0 : (tensor<2x2x2x2xi32>, !tosa.shape<4>) -> tensor<1x1x8x2xi32>
  %cast = tensor.cast %1 : tensor<1x1x8x2xi32> to tensor<1x1x?x?xi32>
  %cast_0 = tensor.cast %cast : tensor<1x1x?x?xi32> to tensor<1x?x?x?xi32>
  %2:2 = call @callee0(%cast, %cast_0) : (tensor<1x1x?x?xi32>, tensor<1x?x?x?xi32>) -> (tensor<1x?x?x?xi32>, tensor<1x1x?x?xi32>)
  %3 = "tosa.const"() <{values = dense<false> : tensor<1x1x1x1xi1>}> : () -> tensor<1x1x1x1xi1>
  %4 = tosa.select %3, %2#1, %arg1 : (tensor<1x1x1x1xi1>, tensor<1x1x?x?xi32>, tensor<2x1x1x2xi32>) -> tensor<2x1x8x2xi32>
  return %2#0, %4 : tensor<1x?x?x?xi32>, tensor<2x1x8x2xi32>
}
