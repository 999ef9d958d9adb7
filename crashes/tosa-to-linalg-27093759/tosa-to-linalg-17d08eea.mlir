func.func @compute(%arg0: tensor<3x?x2xi32>) -> tensor<?x2xi32> {
  %0 = tosa.argmax %arg0 {axis = 2 : i32} : (tensor<3x?x2xi32>) -> tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}
func.func @main() -> tensor<?x2xi32> {
  %cst = arith.constant dense<0> : tensor<3x2x2xi32>
  %cast = tensor.cast %cst : tensor<3x2x2xi32> to tensor<3x?x2xi32>
  %0 = call @compute(%cast) : (tensor<3x?x2xi32>) -> tensor<?x2xi32>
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
      seed: "4251338144"
    }
  }
#-}
