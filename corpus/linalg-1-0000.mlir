#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: i32) -> tensor<1x1xi32> {
  %c0_i32 = arith.constant 0 : i32
  %c-9223372036854775808_i64 = arith.constant -9223372036854775808 : i64
  %c1 = arith.constant 1 : index
  %cst = arith.constant sparse<0, 2> : tensor<1x1xi32>
  %cst_0 = arith.constant sparse<0, -8388607> : tensor<1x1xi32>
  %c-15_i32 = arith.constant -15 : i32
  %c8388608_i32 = arith.constant 8388608 : i32
  %0 = tensor.empty() : tensor<1x1xi32>
  %1 = linalg.fill ins(%c0_i32 : i32) outs(%0 : tensor<1x1xi32>) -> tensor<1x1xi32>
  %cast = tensor.cast %1 : tensor<1x1xi32> to tensor<?x?xi32>
  %2 = tensor.empty(%c1) : tensor<?x1xi64>
  %3 = linalg.fill ins(%c-9223372036854775808_i64 : i64) outs(%2 : tensor<?x1xi64>) -> tensor<?x1xi64>
  %cast_1 = tensor.cast %3 : tensor<?x1xi64> to tensor<1x?xi64>
  %cast_2 = tensor.cast %cst : tensor<1x1xi32> to tensor<1x?xi32>
  %4 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%cast, %cast_1 : tensor<?x?xi32>, tensor<1x?xi64>) outs(%cast_2 : tensor<1x?xi32>) -> tensor<1x?xi32>
  %5 = tensor.empty(%c1) : tensor<?x1xi32>
  %6 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%4, %4 : tensor<1x?xi32>, tensor<1x?xi32>) outs(%5 : tensor<?x1xi32>) {
  ^bb0(%in: i32, %in_3: i32, %out: i32):
    %13 = linalg.index 1 : index
    %14 = arith.index_cast %13 : index to i32
    %c65535_i32 = arith.constant 65535 : i32
    %15 = arith.ceildivsi %14, %c65535_i32 : i32
    %16 = arith.subi %in, %in_3 : i32
    %17 = arith.addi %16, %15 : i32
    linalg.yield %17 : i32
  } -> tensor<?x1xi32>
  %7 = tensor.empty(%c1, %c1) : tensor<?x?xi32>
  %8 = linalg.fill ins(%c0_i32 : i32) outs(%7 : tensor<?x?xi32>) -> tensor<?x?xi32>
  %9 = linalg.quantized_matmul ins(%6, %cst_0, %c-15_i32, %c8388608_i32 : tensor<?x1xi32>, tensor<1x1xi32>, i32, i32) outs(%8 : tensor<?x?xi32>) -> tensor<?x?xi32>
  %10 = tensor.empty() : tensor<1x1xi32>
  %11 = linalg.fill ins(%arg0 : i32) outs(%10 : tensor<1x1xi32>) -> tensor<1x1xi32>
  %12 = linalg.matmul ins(%9, %9 : tensor<?x?xi32>, tensor<?x?xi32>) outs(%11 : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %12 : tensor<1x1xi32>
}
