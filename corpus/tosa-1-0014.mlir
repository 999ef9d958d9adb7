func.func @compute(%arg0: tensor<5x4xf32>) -> tensor<1x4xf32> {
  %0 = tosa.reduce_sum %arg0 {axis = 0 : i32} : (tensor<5x4xf32>) -> tensor<1x4xf32>
  return %0 : tensor<1x4xf32>
}
