func.func @compute(%arg0: tensor<5x3xi8>, %arg1: tensor<1xi8>) -> (tensor<5x4xi8>, tensor<5x4xi8>, tensor<5x3xi8>) {
  %0 = "tosa.const"() <{values = dense<[[-127], [126], [-127], [-127], [5]]> : tensor<5x1xi8>}> : () -> tensor<5x1xi8>
  %1 = tosa.concat %arg0, %0 {axis = 1 : i32} : (tensor<5x3xi8>, tensor<5x1xi8>) -> tensor<5x4xi8>
  %2 = tosa.abs %1 : (tensor<5x4xi8>) -> tensor<5x4xi8>
  %3 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.const_shape  {values = dense<[5, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.slice %2, %3, %4 : (tensor<5x4xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<5x4xi8>
  %6 = tosa.const_shape  {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %7 = tosa.reshape %arg1, %6 : (tensor<1xi8>, !tosa.shape<2>) -> tensor<1x1xi8>
  %8 = tosa.logical_left_shift %arg0, %7 : (tensor<5x3xi8>, tensor<1x1xi8>) -> tensor<5x3xi8>
  return %2, %5, %8 : tensor<5x4xi8>, tensor<5x4xi8>, tensor<5x3xi8>
}
