// pipeline: sparsifier{enable-runtime-library=false vl=2 enable-buffer-initialization}
// stage: source
// verdict: miscompile
// cause: the pipeline makes thousands of rewrites, and the time spent on watching them is no hang
#map = affine_map<(d0, d1) -> (d0, d1)>
#sparse = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : compressed(nonunique), d1 : singleton) }>
#sparse1 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : compressed, d1 : dense) }>
#sparse2 = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : compressed, d1 : compressed) }>
func.func @compute() -> tensor<7x5xi16> {
  %cst = arith.constant dense<[[0, -2, 0, -5, 3], [8, 0, 9, -6, 0], [0, 0, 3, 0, 0], [0, -4, 0, -4, -2], [9, 6, -8, 1, -8], [0, 0, 0, -6, 5], [-5, 0, 0, 0, 0]]> : tensor<7x5xi16>
  %0 = sparse_tensor.convert %cst : tensor<7x5xi16> to tensor<7x5xi16, #sparse>
  %cst_0 = arith.constant dense<[[-4, 0, 0, 0], [1, 0, 0, -3], [6, 0, 6, 0], [0, 3, -3, 0], [0, 0, 0, 3], [0, 0, 0, 3], [0, 0, 0, -5]]> : tensor<7x4xi16>
  %1 = sparse_tensor.convert %cst_0 : tensor<7x4xi16> to tensor<7x4xi16, #sparse1>
  %cst_1 = arith.constant dense<[[4], [0], [-8], [0], [0], [0], [0]]> : tensor<7x1xi16>
  %2 = sparse_tensor.convert %cst_1 : tensor<7x1xi16> to tensor<7x1xi16, #sparse2>
  %3 = sparse_tensor.concatenate %1, %2 {dimension = 1 : index} : tensor<7x4xi16, #sparse1>, tensor<7x1xi16, #sparse2> to tensor<7x5xi16, #sparse>
  %cst_2 = arith.constant dense<[[5, 0, 2, 0, 4], [0, 4, 0, -8, -9], [1, 0, 0, 8, 0], [-5, 5, 5, 0, -5], [0, 0, 0, 0, 0], [0, 0, 8, 5, 0], [5, 3, 0, 0, 1]]> : tensor<7x5xi16>
  %4 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%0, %3 : tensor<7x5xi16, #sparse>, tensor<7x5xi16, #sparse>) outs(%cst_2 : tensor<7x5xi16>) {
  ^bb0(%in: i16, %in_3: i16, %out: i16):
    %5 = linalg.index 0 : index
    %6 = arith.index_cast %5 : index to i16
    %7 = arith.ori %in, %in_3 : i16
    %8 = arith.muli %7, %6 : i16
    %9 = math.absi %8 : i16
    linalg.yield %9 : i16
  } -> tensor<7x5xi16>
  return %4 : tensor<7x5xi16>
}
