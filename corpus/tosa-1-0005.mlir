func.func @compute(%arg0: tensor<bf16>, %arg1: tensor<3x4xbf16>) -> (tensor<bf16>, tensor<3x4xbf16>) {
  %0 = tosa.identity %arg0 : (tensor<bf16>) -> tensor<bf16>
  %1 = tosa.log %arg1 : (tensor<3x4xbf16>) -> tensor<3x4xbf16>
  return %0, %1 : tensor<bf16>, tensor<3x4xbf16>
}
