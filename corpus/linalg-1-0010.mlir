func.func @compute(%arg0: tensor<6x3xf32>, %arg1: tensor<5x2x4xf32>, %arg2: tensor<5x4x4xf32>, %arg3: tensor<5x2x4xf32>, %arg4: tensor<4xf32>) -> (tensor<2x6x4x2xf32>, tensor<6x2x2x3xf32>, tensor<f32>, tensor<2x3x4xf32>) {
  %cst = arith.constant -1.275000e+02 : f32
  %c6 = arith.constant 6 : index
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = tensor.empty() : tensor<f32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<f32>) -> tensor<f32>
  %2 = tensor.empty(%c6, %c4) : tensor<2x?x?x2xf32>
  %cast = tensor.cast %2 : tensor<2x?x?x2xf32> to tensor<2x6x4x2xf32>
  %broadcasted = linalg.broadcast ins(%1 : tensor<f32>) outs(%cast : tensor<2x6x4x2xf32>) dimensions = [0, 1, 2, 3] 
  %3 = tensor.empty() : tensor<6x3xf32>
  %4 = linalg.elementwise kind=#linalg.elementwise_kind<rsqrt> ins(%arg0 : tensor<6x3xf32>) outs(%3 : tensor<6x3xf32>) -> tensor<6x3xf32>
  %5 = linalg.batch_matmul ins(%arg1, %arg2 : tensor<5x2x4xf32>, tensor<5x4x4xf32>) outs(%arg3 : tensor<5x2x4xf32>) -> tensor<5x2x4xf32>
  %extracted = tensor.extract %5[%c0, %c1, %c0] : tensor<5x2x4xf32>
  %6 = tensor.empty(%c6, %c2, %c3) : tensor<?x2x?x?xf32>
  %cast_0 = tensor.cast %6 : tensor<?x2x?x?xf32> to tensor<6x2x2x3xf32>
  %broadcasted_1 = linalg.broadcast ins(%4 : tensor<6x3xf32>) outs(%cast_0 : tensor<6x2x2x3xf32>) dimensions = [1, 2] 
  %7 = tensor.empty() : tensor<f32>
  %8 = linalg.fill ins(%extracted : f32) outs(%7 : tensor<f32>) -> tensor<f32>
  %9 = tensor.empty() : tensor<2x3x4xf32>
  %broadcasted_2 = linalg.broadcast ins(%arg4 : tensor<4xf32>) outs(%9 : tensor<2x3x4xf32>) dimensions = [0, 1] 
  return %broadcasted, %broadcasted_1, %8, %broadcasted_2 : tensor<2x6x4x2xf32>, tensor<6x2x2x3xf32>, tensor<f32>, tensor<2x3x4xf32>
}
