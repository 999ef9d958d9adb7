// pipeline: builtin.module(convert-elementwise-to-linalg)
// stage: source
// verdict: unsupported
// cause: the Elementwise trait rules out operands of different shapes
func.func @compute(%arg0: i1, %arg1: tensor<0xindex>, %arg2: tensor<1xindex>) -> tensor<?xindex> {
  %cast = tensor.cast %arg1 : tensor<0xindex> to tensor<?xindex>
  %cast_0 = tensor.cast %arg2 : tensor<1xindex> to tensor<?xindex>
  %0 = arith.select %arg0, %cast, %cast_0 : tensor<?xindex>
  return %0 : tensor<?xindex>
}
