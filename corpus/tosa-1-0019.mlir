func.func private @callee0(%arg0: tensor<?xf32>) -> tensor<?xf32> {
  %0 = tosa.identity %arg0 : (tensor<?xf32>) -> tensor<?xf32>
  %1 = tosa.reciprocal %0 : (tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
func.func @compute(%arg0: tensor<f32>, %arg1: tensor<2x2x4x2xi16>, %arg2: tensor<2x2x4x2xi16>, %arg3: tensor<2xf32>) -> (tensor<f32>, tensor<2x2x?x?xi1>, tensor<?xf32>) {
  %0 = tosa.sin %arg0 : (tensor<f32>) -> tensor<f32>
  %1 = tosa.sin %0 : (tensor<f32>) -> tensor<f32>
  %cast = tensor.cast %arg1 : tensor<2x2x4x2xi16> to tensor<2x2x?x2xi16>
  %cast_0 = tensor.cast %arg2 : tensor<2x2x4x2xi16> to tensor<?x?x4x2xi16>
  %2 = tosa.equal %cast, %cast_0 : (tensor<2x2x?x2xi16>, tensor<?x?x4x2xi16>) -> tensor<2x2x?x?xi1>
  %cast_1 = tensor.cast %arg3 : tensor<2xf32> to tensor<?xf32>
  %3 = call @callee0(%cast_1) : (tensor<?xf32>) -> tensor<?xf32>
  return %1, %2, %3 : tensor<f32>, tensor<2x2x?x?xi1>, tensor<?xf32>
}
