func.func @compute(%arg0: tensor<2x2x4xf16>, %arg1: tensor<2x2x4xf16>, %arg2: tensor<4x4x2xf16>) -> (tensor<6x2x4xf16>, tensor<6x2x4xf16>, tensor<4x4x2xf16>, tensor<3xi16>) {
  %0 = "tosa.const"() <{values = dense<[[1, 0], [1, 0]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %1 = tosa.scatter %arg0, %0, %arg1 : (tensor<2x2x4xf16>, tensor<2x2xi32>, tensor<2x2x4xf16>) -> tensor<2x2x4xf16>
  %2 = tosa.const_shape  {values = dense<[3, 1, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %3 = tosa.tile %1, %2 : (tensor<2x2x4xf16>, !tosa.shape<3>) -> tensor<6x2x4xf16>
  %4 = "tosa.const"() <{values = dense<1.102910e-01> : tensor<48xf16>}> : () -> tensor<48xf16>
  %5 = tosa.const_shape  {values = dense<[6, 2, 4]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %6 = tosa.reshape %4, %5 : (tensor<48xf16>, !tosa.shape<3>) -> tensor<6x2x4xf16>
  %7 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf16>}> : () -> tensor<1xf16>
  %8 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf16>}> : () -> tensor<1xf16>
  %9 = tosa.negate %6, %7, %8 : (tensor<6x2x4xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<6x2x4xf16>
  %10 = "tosa.const"() <{values = dense<[[[-5.000000e-01, -1.025000e+03], [0.000000e+00, 0x7E00], [-5.960460e-08, 6.103520e-05], [0xFC00, 0xFC00]], [[-6.103520e-05, 0xFC00], [0x7E00, 0x7E00], [5.960460e-08, -5.000000e-01], [-1.500000e+00, 2.500000e+00]], [[5.960460e-08, 0x7E00], [-0.000000e+00, -5.000000e-01], [-1.275000e+02, 0x7E00], [5.960460e-08, 0x7C00]], [[0x7C00, 0xFC00], [0x7E00, -6.550400e+04], [1.025000e+03, 1.275000e+02], [0xFC00, 0x7C00]]]> : tensor<4x4x2xf16>}> : () -> tensor<4x4x2xf16>
  %11 = tosa.add %arg2, %10 : (tensor<4x4x2xf16>, tensor<4x4x2xf16>) -> tensor<4x4x2xf16>
  %12 = "tosa.const"() <{values = dense<[-1, 32766, 0]> : tensor<3xi16>}> : () -> tensor<3xi16>
  %13 = tosa.transpose %12 {perms = array<i32: 0>} : (tensor<3xi16>) -> tensor<3xi16>
  return %3, %9, %11, %13 : tensor<6x2x4xf16>, tensor<6x2x4xf16>, tensor<4x4x2xf16>, tensor<3xi16>
}
