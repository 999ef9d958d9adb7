func.func @compute() -> (tensor<3x2xi8>, tensor<3x2xi8>, tensor<3x2xi32>) {
  %0 = "tosa.const"() <{values = dense<1> : tensor<6xi8>}> : () -> tensor<6xi8>
  %1 = tosa.const_shape  {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<6xi8>, !tosa.shape<2>) -> tensor<3x2xi8>
  %3 = tosa.abs %2 : (tensor<3x2xi8>) -> tensor<3x2xi8>
  %4 = tosa.abs %2 : (tensor<3x2xi8>) -> tensor<3x2xi8>
  %5 = "tosa.const"() <{values = dense<-9> : tensor<6xi8>}> : () -> tensor<6xi8>
  %6 = tosa.const_shape  {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %7 = tosa.reshape %5, %6 : (tensor<6xi8>, !tosa.shape<2>) -> tensor<3x2xi8>
  %8 = "tosa.const"() <{values = dense<-45> : tensor<6xi8>}> : () -> tensor<6xi8>
  %9 = tosa.const_shape  {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %10 = tosa.reshape %8, %9 : (tensor<6xi8>, !tosa.shape<2>) -> tensor<3x2xi8>
  %11 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %12 = tosa.mul %7, %10, %11 : (tensor<3x2xi8>, tensor<3x2xi8>, tensor<1xi8>) -> tensor<3x2xi32>
  return %3, %4, %12 : tensor<3x2xi8>, tensor<3x2xi8>, tensor<3x2xi32>
}
