func.func @compute(%arg0: tensor<3x3x3xi16>) -> (tensor<?x3x3xi16>, tensor<3x3x3xi16>) {
  %cast = tensor.cast %arg0 : tensor<3x3x3xi16> to tensor<3x3x?xi16>
  %0 = "tosa.const"() <{values = dense<0> : tensor<1x1x3xi16>}> : () -> tensor<1x1x3xi16>
  %cast_0 = tensor.cast %0 : tensor<1x1x3xi16> to tensor<?x?x3xi16>
  %1 = tosa.add %cast_0, %cast : (tensor<?x?x3xi16>, tensor<3x3x?xi16>) -> tensor<3x3x3xi16>
  %cast_1 = tensor.cast %1 : tensor<3x3x3xi16> to tensor<3x?x3xi16>
  %2 = "tosa.const"() <{values = dense<-32768> : tensor<3x1x3xi16>}> : () -> tensor<3x1x3xi16>
  %3 = "tosa.const"() <{values = dense<true> : tensor<27xi1>}> : () -> tensor<27xi1>
  %4 = tosa.const_shape  {values = dense<3> : tensor<3xindex>} : () -> !tosa.shape<3>
  %5 = tosa.reshape %3, %4 : (tensor<27xi1>, !tosa.shape<3>) -> tensor<3x3x3xi1>
  %cast_2 = tensor.cast %5 : tensor<3x3x3xi1> to tensor<?x?x?xi1>
  %6 = tosa.select %cast_2, %cast_1, %2 : (tensor<?x?x?xi1>, tensor<3x?x3xi16>, tensor<3x1x3xi16>) -> tensor<3x3x3xi16>
  %cast_3 = tensor.cast %6 : tensor<3x3x3xi16> to tensor<?x3x3xi16>
  %7 = "tosa.const"() <{values = dense<32767> : tensor<3x3x3xi16>}> : () -> tensor<3x3x3xi16>
  %8 = tosa.maximum %cast_3, %7 : (tensor<?x3x3xi16>, tensor<3x3x3xi16>) -> tensor<?x3x3xi16>
  %9 = "tosa.const"() <{values = dense<[[1, 0], [2, 1], [0, 1]]> : tensor<3x2xi32>}> : () -> tensor<3x2xi32>
  %10 = "tosa.const"() <{values = dense<1346> : tensor<3x2x3xi16>}> : () -> tensor<3x2x3xi16>
  %cast_4 = tensor.cast %cast_1 : tensor<3x?x3xi16> to tensor<3x3x3xi16>
  %11 = tosa.scatter %cast_4, %9, %10 : (tensor<3x3x3xi16>, tensor<3x2xi32>, tensor<3x2x3xi16>) -> tensor<3x3x3xi16>
  return %8, %11 : tensor<?x3x3xi16>, tensor<3x3x3xi16>
}
