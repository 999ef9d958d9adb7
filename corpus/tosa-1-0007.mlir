func.func @compute(%arg0: tensor<2x1x2x8xf16>) -> tensor<2x1x2x8xf16> {
  %0 = tosa.reduce_sum %arg0 {axis = 2 : i32} : (tensor<2x1x2x8xf16>) -> tensor<2x1x1x8xf16>
  %1 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<2xf16>}> : () -> tensor<2xf16>
  %2 = tosa.const_shape  {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %3 = tosa.reshape %1, %2 : (tensor<2xf16>, !tosa.shape<4>) -> tensor<1x1x2x1xf16>
  %4 = tosa.minimum %0, %3 : (tensor<2x1x1x8xf16>, tensor<1x1x2x1xf16>) -> tensor<2x1x2x8xf16>
  %5 = "tosa.const"() <{values = dense<0x7C00> : tensor<2xf16>}> : () -> tensor<2xf16>
  %6 = tosa.const_shape  {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %7 = tosa.reshape %5, %6 : (tensor<2xf16>, !tosa.shape<4>) -> tensor<1x1x2x1xf16>
  %8 = tosa.add %4, %7 : (tensor<2x1x2x8xf16>, tensor<1x1x2x1xf16>) -> tensor<2x1x2x8xf16>
  return %8 : tensor<2x1x2x8xf16>
}
