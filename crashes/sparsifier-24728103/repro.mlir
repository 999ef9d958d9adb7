#sparse = #sparse_tensor.encoding<{ map = (d0, d1, d2) -> (d1 : dense, d2 : dense, d0 floordiv 2 : compressed, d0 mod 2 : dense) }>
func.func @compute(%arg0: tensor<2x1x1xi32>) -> tensor<2x1x1xi32, #sparse> {
  %0 = sparse_tensor.convert %arg0 : tensor<2x1x1xi32> to tensor<2x1x1xi32, #sparse>
  return %0 : tensor<2x1x1xi32, #sparse>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(sparsifier)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "820776982"
    }
  }
#-}
