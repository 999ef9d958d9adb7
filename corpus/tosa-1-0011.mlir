func.func @compute(%arg0: tensor<1xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tosa.const"() <{values = dense<1> : tensor<4xi32>}> : () -> tensor<4xi32>
  %1 = tosa.const_shape  {values = dense<2> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<4xi32>, !tosa.shape<2>) -> tensor<2x2xi32>
  %3 = tosa.const_shape  {values = dense<[0, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.const_shape  {values = dense<[1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.max_shape %3, %4 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %6 = tosa.reshape %2, %5 : (tensor<2x2xi32>, !tosa.shape<2>) -> tensor<1x4xi32>
  %7 = "tosa.const"() <{values = dense<1> : tensor<3x4xi32>}> : () -> tensor<3x4xi32>
  %8 = tosa.add %7, %6 : (tensor<3x4xi32>, tensor<1x4xi32>) -> tensor<3x4xi32>
  %9 = tosa.argmax %8 {axis = 0 : i32} : (tensor<3x4xi32>) -> tensor<4xi32>
  %10 = tosa.const_shape  {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %11 = tosa.reshape %arg0, %10 : (tensor<1xi32>, !tosa.shape<1>) -> tensor<1xi32>
  %12 = tosa.add %11, %9 : (tensor<1xi32>, tensor<4xi32>) -> tensor<4xi32>
  %13 = tosa.intdiv %12, %arg1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %13 : tensor<4xi32>
}
