func.func @compute(%arg0: tensor<2xi32>, %arg1: tensor<7xi32>) -> (tensor<7xi32>, tensor<7xi32>, tensor<7xi32>, tensor<7xi32>) {
  %0 = tosa.const_shape  {values = dense<[1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = "tosa.const"() <{values = dense<-54> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = tosa.pad %arg0, %0, %1 : (tensor<2xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<7xi32>
  %3 = tosa.sub %2, %arg1 : (tensor<7xi32>, tensor<7xi32>) -> tensor<7xi32>
  %4 = tosa.transpose %3 {perms = array<i32: 0>} : (tensor<7xi32>) -> tensor<7xi32>
  %5 = tosa.transpose %4 {perms = array<i32: 0>} : (tensor<7xi32>) -> tensor<7xi32>
  %6 = "tosa.const"() <{values = dense<false> : tensor<i1>}> : () -> tensor<i1>
  %7 = tosa.cond_if %6 (%arg2 = %5) : tensor<i1> (tensor<7xi32>) -> tensor<7xi32> {
  ^bb0(%arg2: tensor<7xi32>):
    tosa.yield %arg2 : tensor<7xi32>
  } else {
  ^bb0(%arg2: tensor<7xi32>):
    %8 = "tosa.const"() <{values = dense<[20, -3, -20, 27, -35, 1, -19]> : tensor<7xi32>}> : () -> tensor<7xi32>
    %9 = tosa.minimum %arg2, %8 : (tensor<7xi32>, tensor<7xi32>) -> tensor<7xi32>
    tosa.yield %9 : tensor<7xi32>
  }
  return %3, %4, %5, %7 : tensor<7xi32>, tensor<7xi32>, tensor<7xi32>, tensor<7xi32>
}
