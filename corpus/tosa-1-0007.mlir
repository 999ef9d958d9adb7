func.func @compute(%arg0: tensor<1x2x3xi8>, %arg1: tensor<1x2x3xi8>, %arg2: tensor<6xi1>, %arg3: tensor<256xi8>) -> tensor<3x2x2xi8> {
  %0 = tosa.const_shape  {values = dense<[1, 2, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %1 = tosa.reshape %arg2, %0 : (tensor<6xi1>, !tosa.shape<3>) -> tensor<1x2x3xi1>
  %2 = tosa.select %1, %arg0, %arg1 : (tensor<1x2x3xi1>, tensor<1x2x3xi8>, tensor<1x2x3xi8>) -> tensor<1x2x3xi8>
  %3 = tosa.table %2, %arg3 : (tensor<1x2x3xi8>, tensor<256xi8>) -> tensor<1x2x3xi8>
  %4 = "tosa.const"() <{values = dense<[[[127, -65, -128], [-1, -127, 0]], [[-1, 3, 4], [33, 1, -128]]]> : tensor<2x2x3xi8>}> : () -> tensor<2x2x3xi8>
  %5 = tosa.concat %4, %3 {axis = 0 : i32} : (tensor<2x2x3xi8>, tensor<1x2x3xi8>) -> tensor<3x2x3xi8>
  %6 = tosa.const_shape  {values = dense<[0, 0, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %7 = tosa.const_shape  {values = dense<[6, 3, 4]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %8 = tosa.log2_ceil_shape %7 : (!tosa.shape<3>) -> !tosa.shape<3>
  %9 = tosa.slice %5, %6, %8 : (tensor<3x2x3xi8>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<3x2x2xi8>
  %10 = "tosa.const"() <{values = dense<96> : tensor<3x2x2xi8>}> : () -> tensor<3x2x2xi8>
  %11 = "tosa.const"() <{values = dense<true> : tensor<3x2x2xi1>}> : () -> tensor<3x2x2xi1>
  %12 = tosa.logical_not %11 : (tensor<3x2x2xi1>) -> tensor<3x2x2xi1>
  %13 = tosa.select %12, %9, %10 : (tensor<3x2x2xi1>, tensor<3x2x2xi8>, tensor<3x2x2xi8>) -> tensor<3x2x2xi8>
  %14 = "tosa.const"() <{values = dense<[[[true, false], [true, false]], [[true, true], [false, false]], [[true, false], [true, true]]]> : tensor<3x2x2xi1>}> : () -> tensor<3x2x2xi1>
  %15 = tosa.select %14, %13, %9 : (tensor<3x2x2xi1>, tensor<3x2x2xi8>, tensor<3x2x2xi8>) -> tensor<3x2x2xi8>
  return %15 : tensor<3x2x2xi8>
}
