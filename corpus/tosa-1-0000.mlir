func.func @compute(%arg0: tensor<4xi32>, %arg1: tensor<2xi32>, %arg2: tensor<1xi32>, %arg3: tensor<1xi32>) -> (tensor<2xi1>, tensor<8xi1>) {
  %0 = tosa.concat %arg1, %arg0, %arg2 {axis = 0 : i32} : (tensor<2xi32>, tensor<4xi32>, tensor<1xi32>) -> tensor<7xi32>
  %1 = tosa.concat %0, %arg2 {axis = 0 : i32} : (tensor<7xi32>, tensor<1xi32>) -> tensor<8xi32>
  %2 = tosa.greater %arg2, %arg1 : (tensor<1xi32>, tensor<2xi32>) -> tensor<2xi1>
  %3 = tosa.equal %arg3, %1 : (tensor<1xi32>, tensor<8xi32>) -> tensor<8xi1>
  return %2, %3 : tensor<2xi1>, tensor<8xi1>
}
