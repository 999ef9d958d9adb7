func.func @compute(%arg0: tensor<1xi16>, %arg1: tensor<4x3x2xf32>) -> (tensor<10xi16>, tensor<4x3x2xi1>) {
  %0 = tosa.const_shape  {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = "tosa.const"() <{values = dense<-39> : tensor<1xi16>}> : () -> tensor<1xi16>
  %2 = tosa.pad %arg0, %0, %1 : (tensor<1xi16>, !tosa.shape<2>, tensor<1xi16>) -> tensor<6xi16>
  %3 = tosa.const_shape  {values = dense<[4, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = "tosa.const"() <{values = dense<2> : tensor<1xi16>}> : () -> tensor<1xi16>
  %5 = tosa.pad %2, %3, %4 : (tensor<6xi16>, !tosa.shape<2>, tensor<1xi16>) -> tensor<10xi16>
  %6 = tosa.const_shape  {values = dense<[4, 3, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %7 = tosa.reshape %arg1, %6 : (tensor<4x3x2xf32>, !tosa.shape<3>) -> tensor<4x3x2xf32>
  %8 = tosa.equal %7, %arg1 : (tensor<4x3x2xf32>, tensor<4x3x2xf32>) -> tensor<4x3x2xi1>
  return %5, %8 : tensor<10xi16>, tensor<4x3x2xi1>
}
