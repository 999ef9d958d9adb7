#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1 * -2 + 10, d1)>
func.func @compute(%arg0: tensor<5x6xi1>) -> (tensor<5x6xi1>, tensor<5x6xi1>, tensor<5x6xf32>) {
  %cst = arith.constant sparse<[[0, 3], [3, 2], [1, 4]], [false, false, true]> : tensor<5x6xi1>
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %0 = tensor.empty() : tensor<5x6xi1>
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%cst : tensor<5x6xi1>) outs(%0 : tensor<5x6xi1>) {
  ^bb0(%in: i1, %out: i1):
    %8 = linalg.index 1 : index
    %9 = arith.index_cast %8 : index to i1
    %10 = arith.xori %in, %9 : i1
    linalg.yield %10 : i1
  } -> tensor<5x6xi1>
  %2:2 = scf.forall (%arg1) in (5) shared_outs(%arg2 = %arg0, %arg3 = %arg0) -> (tensor<5x6xi1>, tensor<5x6xi1>) {
    %extracted_slice = tensor.extract_slice %1[%arg1, 0] [1, 6] [1, 1] : tensor<5x6xi1> to tensor<1x6xi1>
    %extracted_slice_0 = tensor.extract_slice %arg2[%arg1, 0] [1, 6] [1, 1] : tensor<5x6xi1> to tensor<1x6xi1>
    %8 = linalg.add ins(%extracted_slice, %extracted_slice_0 : tensor<1x6xi1>, tensor<1x6xi1>) outs(%extracted_slice_0 : tensor<1x6xi1>) -> tensor<1x6xi1>
    %extracted_slice_1 = tensor.extract_slice %1[%arg1, 0] [1, 6] [1, 1] : tensor<5x6xi1> to tensor<1x6xi1>
    %extracted_slice_2 = tensor.extract_slice %arg3[%arg1, 0] [1, 6] [1, 1] : tensor<5x6xi1> to tensor<1x6xi1>
    %9 = linalg.add ins(%extracted_slice_1, %extracted_slice_2 : tensor<1x6xi1>, tensor<1x6xi1>) outs(%extracted_slice_2 : tensor<1x6xi1>) -> tensor<1x6xi1>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %8 into %arg2[%arg1, 0] [1, 6] [1, 1] : tensor<1x6xi1> into tensor<5x6xi1>
      tensor.parallel_insert_slice %9 into %arg3[%arg1, 0] [1, 6] [1, 1] : tensor<1x6xi1> into tensor<5x6xi1>
    }
  }
  %3 = tensor.empty() : tensor<11x6xi1>
  %4 = linalg.fill ins(%true : i1) outs(%3 : tensor<11x6xi1>) -> tensor<11x6xi1>
  %5 = tensor.empty() : tensor<5x6xi1>
  %6 = tensor.empty() : tensor<5x6xf32>
  %7:2 = linalg.generic {indexing_maps = [#map, #map, #map1, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%2#1, %2#1, %4 : tensor<5x6xi1>, tensor<5x6xi1>, tensor<11x6xi1>) outs(%5, %6 : tensor<5x6xi1>, tensor<5x6xf32>) {
  ^bb0(%in: i1, %in_0: i1, %in_1: i1, %out: i1, %out_2: f32):
    %8 = arith.xori %in, %in_0 : i1
    %9 = arith.addi %8, %in_1 : i1
    %10 = arith.sitofp %in : i1 to f32
    %11 = arith.subf %10, %10 : f32
    linalg.yield %9, %11 : i1, f32
  } -> (tensor<5x6xi1>, tensor<5x6xf32>)
  return %2#0, %7#0, %7#1 : tensor<5x6xi1>, tensor<5x6xi1>, tensor<5x6xf32>
}
