func.func @compute(%arg0: tensor<4x4x2xi64>, %arg1: tensor<2x4x2xi64>, %arg2: tensor<2xi32>) -> (tensor<?x4x?xi64>, tensor<4x4x2xi64>, tensor<2xi32>) {
  %0 = tosa.concat %arg1, %arg0 {axis = 0 : i32} : (tensor<2x4x2xi64>, tensor<4x4x2xi64>) -> tensor<?x4x?xi64>
  %1 = tosa.const_shape  {values = dense<0> : tensor<3xindex>} : () -> !tosa.shape<3>
  %2 = tosa.const_shape  {values = dense<[4, 4, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %3 = tosa.slice %0, %1, %2 : (tensor<?x4x?xi64>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<4x4x2xi64>
  %4 = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %5 = "tosa.const"() <{values = dense<[11, 7]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %6 = tosa.apply_scale %arg2, %4, %5 {rounding_mode = SINGLE_ROUND} : (tensor<2xi32>, tensor<2xi32>, tensor<2xi8>) -> tensor<2xi32>
  return %0, %3, %6 : tensor<?x4x?xi64>, tensor<4x4x2xi64>, tensor<2xi32>
}
