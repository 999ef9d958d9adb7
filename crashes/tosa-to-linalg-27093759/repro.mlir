func.func @compute(%arg0: tensor<1x5x1xf32>, %arg1: tensor<1x1xi32>) -> tensor<?x?x1xf32> {
  %0 = tosa.gather %arg0, %arg1 : (tensor<1x5x1xf32>, tensor<1x1xi32>) -> tensor<?x?x1xf32>
  return %0 : tensor<?x?x1xf32>
}
func.func @main() -> tensor<?x?x1xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<1x5x1xf32>
  %cst_0 = arith.constant dense<0> : tensor<1x1xi32>
  %0 = call @compute(%cst, %cst_0) : (tensor<1x5x1xf32>, tensor<1x1xi32>) -> tensor<?x?x1xf32>
  return %0 : tensor<?x?x1xf32>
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
      seed: "427989877"
    }
  }
#-}
