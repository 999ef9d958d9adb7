func.func @compute(%arg0: tensor<3x2xf64>) -> tensor<3x3xf64> {
  %0 = tosa.const_shape  {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape  {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.slice %arg0, %0, %1 : (tensor<3x2xf64>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1xf64>
  %3 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.const_shape  {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.slice %2, %3, %4 : (tensor<2x1xf64>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1xf64>
  %6 = tosa.const_shape  {values = dense<[0, 0, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %7 = "tosa.const"() <{values = dense<-4.000000e+00> : tensor<1xf64>}> : () -> tensor<1xf64>
  %8 = tosa.pad %5, %6, %7 : (tensor<2x1xf64>, !tosa.shape<4>, tensor<1xf64>) -> tensor<2x2xf64>
  %9 = tosa.const_shape  {values = dense<[1, 0, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %10 = "tosa.const"() <{values = dense<-61.119308350433954> : tensor<1xf64>}> : () -> tensor<1xf64>
  %11 = tosa.pad %8, %9, %10 : (tensor<2x2xf64>, !tosa.shape<4>, tensor<1xf64>) -> tensor<3x3xf64>
  %12 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf64>}> : () -> tensor<1xf64>
  %13 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf64>}> : () -> tensor<1xf64>
  %14 = tosa.negate %11, %12, %13 : (tensor<3x3xf64>, tensor<1xf64>, tensor<1xf64>) -> tensor<3x3xf64>
  %15 = tosa.greater %14, %11 : (tensor<3x3xf64>, tensor<3x3xf64>) -> tensor<3x3xi1>
  %16 = tosa.logical_not %15 : (tensor<3x3xi1>) -> tensor<3x3xi1>
  %17 = tosa.select %16, %11, %14 : (tensor<3x3xi1>, tensor<3x3xf64>, tensor<3x3xf64>) -> tensor<3x3xf64>
  return %17 : tensor<3x3xf64>
}
