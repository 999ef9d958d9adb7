func.func @compute(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xi1> {
  %0 = tosa.greater %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %1 = tosa.identity %0 : (tensor<2xi1>) -> tensor<2xi1>
  return %1 : tensor<2xi1>
}
