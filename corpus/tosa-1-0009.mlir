func.func @compute(%arg0: tensor<2x5x2xi8>) -> (tensor<2x2x2xi32>, tensor<8xi32>) {
  %0 = "tosa.const"() <{values = dense<0> : tensor<20xi8>}> : () -> tensor<20xi8>
  %1 = tosa.const_shape  {values = dense<[2, 2, 5]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %2 = tosa.reshape %0, %1 : (tensor<20xi8>, !tosa.shape<3>) -> tensor<2x2x5xi8>
  %3 = "tosa.const"() <{values = dense<-48> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = tosa.matmul %2, %arg0, %3, %4 : (tensor<2x2x5xi8>, tensor<2x5x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x2x2xi32>
  %6 = tosa.clamp %5 {max_val = -5 : i32, min_val = -7 : i32} : (tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  %7 = tosa.const_shape  {values = dense<8> : tensor<1xindex>} : () -> !tosa.shape<1>
  %8 = tosa.reshape %6, %7 : (tensor<2x2x2xi32>, !tosa.shape<1>) -> tensor<8xi32>
  return %6, %8 : tensor<2x2x2xi32>, tensor<8xi32>
}
