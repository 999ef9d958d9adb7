func.func @compute(%arg0: tensor<1xi64>, %arg1: tensor<1xi64>, %arg2: tensor<2x2xi64>, %arg3: tensor<8xi64>, %arg4: tensor<8xi64>) -> (tensor<2x2xi64>, tensor<18xi64>) {
  %0 = tosa.greater %arg0, %arg1 : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi1>
  %1 = tosa.logical_not %0 : (tensor<1xi1>) -> tensor<1xi1>
  %2 = tosa.select %1, %arg0, %arg1 : (tensor<1xi1>, tensor<1xi64>, tensor<1xi64>) -> tensor<1xi64>
  %3 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.const_shape  {values = dense<2> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.slice %arg2, %3, %4 : (tensor<2x2xi64>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xi64>
  %6 = tosa.minimum %arg4, %arg3 {nan_mode = IGNORE} : (tensor<8xi64>, tensor<8xi64>) -> tensor<8xi64>
  %7 = tosa.minimum %6, %2 {nan_mode = IGNORE} : (tensor<8xi64>, tensor<1xi64>) -> tensor<8xi64>
  %8 = tosa.const_shape  {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %9 = "tosa.const"() <{values = dense<-1> : tensor<1xi64>}> : () -> tensor<1xi64>
  %10 = tosa.pad %7, %8, %9 : (tensor<8xi64>, !tosa.shape<2>, tensor<1xi64>) -> tensor<11xi64>
  %11 = tosa.const_shape  {values = dense<[1, 6]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %12 = "tosa.const"() <{values = dense<17592186044417> : tensor<1xi64>}> : () -> tensor<1xi64>
  %13 = tosa.pad %10, %11, %12 : (tensor<11xi64>, !tosa.shape<2>, tensor<1xi64>) -> tensor<18xi64>
  return %5, %13 : tensor<2x2xi64>, tensor<18xi64>
}
