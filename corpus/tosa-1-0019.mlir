func.func @compute(%arg0: tensor<2xf32>, %arg1: tensor<2x1x4x2x2xf32>, %arg2: tensor<2x1x2x2x2xf32>) -> (tensor<2xf32>, tensor<2x2x2x3x2xf32>) {
  %cast = tensor.cast %arg0 : tensor<2xf32> to tensor<?xf32>
  %0 = tosa.clamp %cast {max_val = 1.200000e+01 : f32, min_val = 1.250000e-01 : f32, nan_mode = IGNORE} : (tensor<?xf32>) -> tensor<?xf32>
  %1 = "tosa.const"() <{values = dense<2.000000e+00> : tensor<2xf32>}> : () -> tensor<2xf32>
  %2 = tosa.pow %0, %1 : (tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>
  %3 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %cst = arith.constant dense<0.000000e+00> : tensor<1xf32>
  %4 = tosa.conv3d %arg1, %arg2, %arg0, %3, %cst {acc_type = f32, dilation = array<i64: 1, 3, 1>, pad = array<i64: 2, 1, 1, 0, 0, 2>, stride = array<i64: 3, 1, 1>} : (tensor<2x1x4x2x2xf32>, tensor<2x1x2x2x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x2x2x3x2xf32>
  return %2, %4 : tensor<2xf32>, tensor<2x2x2x3x2xf32>
}
