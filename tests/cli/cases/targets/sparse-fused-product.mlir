// pipeline: builtin.module(sparsifier)
// stage: source
// verdict: agree
// cause: the product is fused into a sparse kernel, so its floats have to be finite too
#sparse = #sparse_tensor.encoding<{ map = (d0, d1, d2, d3) -> (d0 : compressed, d1 : dense, d3 : compressed, d2 : compressed) }>
func.func @compute(%arg0: tensor<1x1x3x1xf32>, %arg1: tensor<1x1x3x1xf32>, %arg2: tensor<1x1x3x1xf32>, %arg3: tensor<1x1x1x3xf32>) -> tensor<1x1x3x1xf32> {
  %0 = sparse_tensor.convert %arg3 : tensor<1x1x1x3xf32> to tensor<1x1x1x3xf32, #sparse>
  %transposed = linalg.transpose ins(%0 : tensor<1x1x1x3xf32, #sparse>) outs(%arg0 : tensor<1x1x3x1xf32>) permutation = [0, 1, 3, 2]
  %1 = linalg.elementwise kind=#linalg.elementwise_kind<mul> ins(%transposed, %arg1 : tensor<1x1x3x1xf32>, tensor<1x1x3x1xf32>) outs(%arg2 : tensor<1x1x3x1xf32>) -> tensor<1x1x3x1xf32>
  return %1 : tensor<1x1x3x1xf32>
}
