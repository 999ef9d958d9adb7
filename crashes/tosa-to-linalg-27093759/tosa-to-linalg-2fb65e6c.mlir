func.func @compute(%arg0: tensor<2x?x2xf32>) -> tensor<?x2xi32> {
  %0 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<2x?x2xf32>) -> tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(tosa-to-linalg))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "1461376833"
    }
  }
#-}
