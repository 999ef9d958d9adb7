func.func @compute(%arg0: tensor<5xf64>, %arg1: tensor<5x1x1x1xi1>, %arg2: tensor<2xf64>) -> tensor<?xf64> {
  %0 = tosa.const_shape  {values = dense<[5, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.reshape %arg0, %0 : (tensor<5xf64>, !tosa.shape<4>) -> tensor<5x1x1x1xf64>
  %2 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<5xf64>}> : () -> tensor<5xf64>
  %3 = tosa.const_shape  {values = dense<[5, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %4 = tosa.reshape %2, %3 : (tensor<5xf64>, !tosa.shape<4>) -> tensor<5x1x1x1xf64>
  %5 = tosa.select %arg1, %4, %1 : (tensor<5x1x1x1xi1>, tensor<5x1x1x1xf64>, tensor<5x1x1x1xf64>) -> tensor<5x1x1x1xf64>
  %6 = tosa.const_shape  {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %7 = tosa.reshape %5, %6 : (tensor<5x1x1x1xf64>, !tosa.shape<1>) -> tensor<?xf64>
  %8 = tosa.const_shape  {values = dense<[2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %9 = "tosa.const"() <{values = dense<0x7FF8000000000000> : tensor<1xf64>}> : () -> tensor<1xf64>
  %10 = tosa.pad %7, %8, %9 : (tensor<?xf64>, !tosa.shape<2>, tensor<1xf64>) -> tensor<?xf64>
  %11 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<1x1xf64>}> : () -> tensor<1x1xf64>
  %12 = tosa.const_shape  {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %13 = tosa.reshape %11, %12 : (tensor<1x1xf64>, !tosa.shape<1>) -> tensor<1xf64>
  %14 = tosa.concat %13, %10, %arg2 {axis = 0 : i32} : (tensor<1xf64>, tensor<?xf64>, tensor<2xf64>) -> tensor<?xf64>
  return %14 : tensor<?xf64>
}
