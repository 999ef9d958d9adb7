func.func @compute(%arg0: tensor<2x2x4x2xbf16>, %arg1: tensor<8xi32>) -> (tensor<2x2x4x2xbf16>, tensor<?xi32>) {
  %0 = tosa.clamp %arg0 {max_val = 1.375000e+01 : bf16, min_val = -6.750000e+00 : bf16} : (tensor<2x2x4x2xbf16>) -> tensor<2x2x4x2xbf16>
  %1 = tosa.reduce_sum %arg1 {axis = 0 : i32} : (tensor<8xi32>) -> tensor<1xi32>
  %2 = tosa.abs %1 : (tensor<1xi32>) -> tensor<1xi32>
  %3 = tosa.abs %2 : (tensor<1xi32>) -> tensor<?xi32>
  return %0, %3 : tensor<2x2x4x2xbf16>, tensor<?xi32>
}
