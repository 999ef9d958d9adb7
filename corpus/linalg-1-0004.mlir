func.func @compute(%arg0: tensor<1x10x2x2xi8>, %arg1: tensor<4x4x1x2xi8>, %arg2: i32, %arg3: tensor<1x3x2x4xi32>, %arg4: tensor<1x1x3xf64>, %arg5: tensor<1x1x3xf64>, %arg6: f64) -> (tensor<1x3x2x4xi32>, tensor<1x1x1xf64>) {
  %c-16385_i32 = arith.constant -16385 : i32
  %0 = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<1> : tensor<2xi64>, strides = dense<[3, 1]> : tensor<2xi64>} ins(%arg0, %arg1, %arg2, %c-16385_i32 : tensor<1x10x2x2xi8>, tensor<4x4x1x2xi8>, i32, i32) outs(%arg3 : tensor<1x3x2x4xi32>) -> tensor<1x3x2x4xi32>
  %1 = tensor.empty() : tensor<1x1x1xf64>
  %2 = linalg.fill ins(%arg6 : f64) outs(%1 : tensor<1x1x1xf64>) -> tensor<1x1x1xf64>
  %3 = linalg.conv_1d_ncw_fcw {dilations = dense<1> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} ins(%arg4, %arg5 : tensor<1x1x3xf64>, tensor<1x1x3xf64>) outs(%2 : tensor<1x1x1xf64>) -> tensor<1x1x1xf64>
  %transposed = linalg.transpose ins(%3 : tensor<1x1x1xf64>) outs(%3 : tensor<1x1x1xf64>) permutation = [0, 1, 2] 
  return %0, %transposed : tensor<1x3x2x4xi32>, tensor<1x1x1xf64>
}
