#map = affine_map<(d0, d1, d2) -> (d1, d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
#sparse = #sparse_tensor.encoding<{ map = (d0, d1, d2) -> (d1 : dense, d2 : dense, d0 floordiv 2 : compressed, d0 mod 2 : dense) }>
#sparse1 = #sparse_tensor.encoding<{ map = (d0, d1, d2) -> (d2 : compressed, d0 : compressed, d1 : dense) }>
func.func @compute() -> tensor<3x3xi32> {
  %cst = arith.constant dense<[[[4, -9, -9]], [[0, 0, 0]], [[-4, -7, -8]], [[9, 0, 0]]]> : tensor<4x1x3xi32>
  %0 = sparse_tensor.convert %cst : tensor<4x1x3xi32> to tensor<4x1x3xi32, #sparse>
  %cst_0 = arith.constant dense<[[[1, 0, 3], [0, 0, 0]], [[0, 0, 0], [-7, 0, 6]], [[0, 0, -8], [0, -8, 0]], [[0, -5, 9], [8, 2, -8]]]> : tensor<4x2x3xi32>
  %1 = sparse_tensor.concatenate %0, %cst_0 {dimension = 1 : index} : tensor<4x1x3xi32, #sparse>, tensor<4x2x3xi32> to tensor<4x3x3xi32, #sparse1>
  %cst_1 = arith.constant dense<[[0, 0, -2, 6], [0, 4, 0, 9], [0, 0, 3, 0]]> : tensor<3x4xi32>
  %cst_2 = arith.constant dense<[[0, -3, 0], [-3, 0, 0], [0, 0, 0]]> : tensor<3x3xi32>
  %2 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction", "parallel"]} ins(%1, %cst_1 : tensor<4x3x3xi32, #sparse1>, tensor<3x4xi32>) outs(%cst_2 : tensor<3x3xi32>) {
  ^bb0(%in: i32, %in_3: i32, %out: i32):
    %3 = linalg.index 2 : index
    %4 = arith.index_cast %3 : index to i32
    %5 = arith.addi %in, %in_3 : i32
    %6 = arith.andi %5, %4 : i32
    %7 = math.absi %6 : i32
    %8 = arith.addi %out, %7 : i32
    linalg.yield %8 : i32
  } -> tensor<3x3xi32>
  return %2 : tensor<3x3xi32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(sparsifier{enable-runtime-library=false vl=2 enable-index-optimizations parallelization-strategy=dense-outer-loop})",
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
