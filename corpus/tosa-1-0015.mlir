func.func @compute(%arg0: tensor<2x1xi8>, %arg1: tensor<1x1x2xi8>) -> (tensor<1x1x2xi8>, tensor<?x?x?xf64>) {
  %0 = tosa.const_shape  {values = dense<[1, 1, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %1 = tosa.reshape %arg0, %0 : (tensor<2x1xi8>, !tosa.shape<3>) -> tensor<1x1x2xi8>
  %2 = tosa.equal %1, %arg1 : (tensor<1x1x2xi8>, tensor<1x1x2xi8>) -> tensor<1x1x2xi1>
  %3 = tosa.logical_not %2 : (tensor<1x1x2xi1>) -> tensor<1x1x2xi1>
  %4 = tosa.select %3, %1, %arg1 : (tensor<1x1x2xi1>, tensor<1x1x2xi8>, tensor<1x1x2xi8>) -> tensor<1x1x2xi8>
  %5 = "tosa.const"() <{values = dense<127> : tensor<1x1x2xi8>}> : () -> tensor<1x1x2xi8>
  %cast = tensor.cast %5 : tensor<1x1x2xi8> to tensor<?x?x?xi8>
  %6 = tosa.cast %cast : (tensor<?x?x?xi8>) -> tensor<?x?x?xf64>
  return %4, %6 : tensor<1x1x2xi8>, tensor<?x?x?xf64>
}
