// pipeline: sparsifier{enable-runtime-library=false}
// stage: source
// verdict: agree
// cause: a zero that a cast to a sparse type need not store has either sign
#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @compute(%a: tensor<1xf32>, %b: tensor<1xf32>, %out: tensor<1xf32>) -> tensor<1xf32> {
  %stored = tensor.cast %a : tensor<1xf32> to tensor<1xf32, #sparse>
  %sum = linalg.add ins(%stored, %b : tensor<1xf32, #sparse>, tensor<1xf32>)
      outs(%out : tensor<1xf32>) -> tensor<1xf32>
  return %sum : tensor<1xf32>
}
func.func @main() -> tensor<1xf32> {
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %negative = arith.constant dense<-0.0> : tensor<1xf32>
  %out = arith.constant dense<0.0> : tensor<1xf32>
  %sum = call @compute(%zero, %negative, %out) : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %sum : tensor<1xf32>
}
