func.func @compute(%arg0: tensor<1x2xf16>, %arg1: tensor<1xi64>) -> tensor<1xi64> {
  %0 = tosa.argmax %arg0 {axis = 0 : i32} : (tensor<1x2xf16>) -> tensor<?xi64>
  %1 = tosa.const_shape  {values = dense<[0, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.pad %0, %1, %arg1 : (tensor<?xi64>, !tosa.shape<2>, tensor<1xi64>) -> tensor<?xi64>
  %3 = tosa.reduce_min %2 {axis = 0 : i32} : (tensor<?xi64>) -> tensor<1xi64>
  return %3 : tensor<1xi64>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(tosa-infer-shapes),tosa-to-scf)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "90022583"
    }
  }
#-}
