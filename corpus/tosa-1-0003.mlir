func.func @compute(%arg0: tensor<3x1xf64>, %arg1: tensor<3x1xf64>) -> tensor<3x1xf64> {
  %0 = tosa.greater_equal %arg0, %arg1 : (tensor<3x1xf64>, tensor<3x1xf64>) -> tensor<3x1xi1>
  %1 = tosa.logical_not %0 : (tensor<3x1xi1>) -> tensor<3x1xi1>
  %2 = tosa.select %1, %arg1, %arg0 : (tensor<3x1xi1>, tensor<3x1xf64>, tensor<3x1xf64>) -> tensor<3x1xf64>
  return %2 : tensor<3x1xf64>
}
