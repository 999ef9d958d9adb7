func.func @compute(%arg0: tensor<2x2x2xi16>) -> tensor<2x2x12xi16> {
  %0 = tosa.const_shape  {values = dense<[1, 1, 6]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %1 = tosa.tile %arg0, %0 : (tensor<2x2x2xi16>, !tosa.shape<3>) -> tensor<2x2x12xi16>
  %2 = tosa.const_shape  {values = dense<1> : tensor<3xindex>} : () -> !tosa.shape<3>
  %3 = tosa.tile %1, %2 : (tensor<2x2x12xi16>, !tosa.shape<3>) -> tensor<2x2x12xi16>
  %4 = "tosa.const"() <{values = dense<0> : tensor<2x2x12xi16>}> : () -> tensor<2x2x12xi16>
  %5 = tosa.bitwise_or %3, %4 : (tensor<2x2x12xi16>, tensor<2x2x12xi16>) -> tensor<2x2x12xi16>
  return %5 : tensor<2x2x12xi16>
}
