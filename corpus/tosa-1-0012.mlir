func.func @compute(%arg0: tensor<1x1x1x1xi8>) -> tensor<1x1x1xi1> {
  %0 = tosa.const_shape  {values = dense<[2, 3, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %1 = tosa.log2_floor_shape %0 : (!tosa.shape<3>) -> !tosa.shape<3>
  %2 = tosa.reshape %arg0, %1 : (tensor<1x1x1x1xi8>, !tosa.shape<3>) -> tensor<1x1x1xi8>
  %3 = tosa.transpose %2 {perms = array<i32: 2, 0, 1>} : (tensor<1x1x1xi8>) -> tensor<1x1x1xi8>
  %4 = tosa.clz %3 : (tensor<1x1x1xi8>) -> tensor<1x1x1xi8>
  %5 = tosa.cast %4 : (tensor<1x1x1xi8>) -> tensor<1x1x1xi32>
  %6 = tosa.cast %5 : (tensor<1x1x1xi32>) -> tensor<1x1x1xi1>
  %7 = tosa.transpose %6 {perms = array<i32: 1, 2, 0>} : (tensor<1x1x1xi1>) -> tensor<1x1x1xi1>
  return %7 : tensor<1x1x1xi1>
}
