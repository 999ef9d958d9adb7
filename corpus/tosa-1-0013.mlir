func.func @compute(%arg0: tensor<4x8xf64>) -> (tensor<4x8xf64>, tensor<8x4xf64>) {
  %0 = tosa.floor %arg0 : (tensor<4x8xf64>) -> tensor<4x8xf64>
  %1 = tosa.transpose %arg0 {perms = array<i32: 1, 0>} : (tensor<4x8xf64>) -> tensor<8x4xf64>
  return %0, %1 : tensor<4x8xf64>, tensor<8x4xf64>
}
