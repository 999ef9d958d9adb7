// pipeline: builtin.module(sparsifier{enable-runtime-library=false})
// stage: source
// verdict: unsupported
// cause: the buffer and the sizes of the result take as many words as a descriptor of rank 3
#dense = #sparse_tensor.encoding<{map = (i, j, k) -> (i : dense, j : dense, k : dense)}>
func.func @main() -> tensor<1x?x1xi32, #dense> {
  %t = arith.constant dense<[[[1], [2]]]> : tensor<1x2x1xi32>
  %r = sparse_tensor.convert %t : tensor<1x2x1xi32> to tensor<1x?x1xi32, #dense>
  return %r : tensor<1x?x1xi32, #dense>
}
