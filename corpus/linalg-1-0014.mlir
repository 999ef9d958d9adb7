#map = affine_map<(d0, d1, d2, d3) -> (d1, d2, d3, d0)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d2, d1, d0, d3)>
#map2 = affine_map<(d0, d1, d2) -> ()>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1, d0)>
#map4 = affine_map<(d0, d1) -> (d1, d0)>
#map5 = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: tensor<2x3xi32>, %arg1: i32, %arg2: tensor<3x2xi32>, %arg3: tensor<5x3xi32>) -> (tensor<2x1x3x1xi32>, tensor<2x2x3x2xi32>, tensor<2x2x3x2xi32>, tensor<3x2xi32>, tensor<3x2x2xi32>, tensor<5x3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c2 = arith.constant 2 : index
  %c3_i32 = arith.constant 3 : i32
  %c128_i32 = arith.constant 128 : i32
  %c-848697034_i32 = arith.constant -848697034 : i32
  %expanded = tensor.expand_shape %arg0 [[0, 1], [2, 3]] output_shape [2, 1, 3, 1] : tensor<2x3xi32> into tensor<2x1x3x1xi32>
  %0 = tensor.empty() : tensor<2x2x2x3xi32>
  %1 = linalg.fill ins(%arg1 : i32) outs(%0 : tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32>
  %2 = tensor.empty() : tensor<2x2x3x2xi32>
  %3 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1 : tensor<2x2x2x3xi32>) outs(%2 : tensor<2x2x3x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %11 = math.ctpop %in : i32
    linalg.yield %11 : i32
  } -> tensor<2x2x3x2xi32>
  %4:2 = scf.for %arg4 = %c0 to %c0 step %c1 iter_args(%arg5 = %3, %arg6 = %3) -> (tensor<2x2x3x2xi32>, tensor<2x2x3x2xi32>) {
    %extracted_slice = tensor.extract_slice %arg5[1, 0, 0, 0] [1, 2, 3, 2] [1, 1, 1, 1] : tensor<2x2x3x2xi32> to tensor<1x2x3x2xi32>
    %splat_1 = tensor.splat %c0_i32 : tensor<1x2x3x2xi32>
    %11 = linalg.sub ins(%splat_1, %extracted_slice : tensor<1x2x3x2xi32>, tensor<1x2x3x2xi32>) outs(%extracted_slice : tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32>
    %inserted_slice = tensor.insert_slice %11 into %arg5[1, 0, 0, 0] [1, 2, 3, 2] [1, 1, 1, 1] : tensor<1x2x3x2xi32> into tensor<2x2x3x2xi32>
    %extracted_slice_2 = tensor.extract_slice %arg6[0, 0, 2, 0] [2, 2, 1, 1] [1, 1, 1, 1] : tensor<2x2x3x2xi32> to tensor<2x2x1x1xi32>
    %12 = arith.remui %arg4, %c2 : index
    %13 = arith.remui %arg4, %c2 : index
    %14 = arith.remui %arg4, %c1 : index
    %extracted = tensor.extract %extracted_slice_2[%12, %13, %c0, %14] : tensor<2x2x1x1xi32>
    %15 = arith.index_castui %arg4 : index to i32
    %16 = arith.muli %extracted, %c3_i32 : i32
    %17 = arith.addi %16, %15 : i32
    %inserted = tensor.insert %17 into %extracted_slice_2[%12, %13, %c0, %14] : tensor<2x2x1x1xi32>
    %inserted_slice_3 = tensor.insert_slice %inserted into %arg6[0, 0, 2, 0] [2, 2, 1, 1] [1, 1, 1, 1] : tensor<2x2x1x1xi32> into tensor<2x2x3x2xi32>
    scf.yield %inserted_slice, %inserted_slice_3 : tensor<2x2x3x2xi32>, tensor<2x2x3x2xi32>
  }
  %splat = tensor.splat %arg1 : tensor<3x2xi32>
  %5 = tensor.empty() : tensor<3x2xi32>
  %mapped = linalg.map ins(%splat, %arg2 : tensor<3x2xi32>, tensor<3x2xi32>) outs(%5 : tensor<3x2xi32>)
    (%in: i32, %in_1: i32, %init: i32) {
      %c3_i32_2 = arith.constant 3 : i32
      %11 = arith.muli %in, %c3_i32_2 : i32
      %12 = arith.addi %11, %in_1 : i32
      linalg.yield %12 : i32
    }
  %6 = tensor.empty() : tensor<3x2x2xi32>
  %7 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1 : i32) outs(%6 : tensor<3x2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %c128_i32 : i32
  } -> tensor<3x2x2xi32>
  %8 = tensor.empty() : tensor<3x5xi32>
  %transposed = linalg.transpose ins(%arg3 : tensor<5x3xi32>) outs(%8 : tensor<3x5xi32>) permutation = [1, 0] 
  %splat_0 = tensor.splat %c-848697034_i32 : tensor<5x3xi32>
  %9 = tensor.empty() : tensor<5x3xi32>
  %10 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#map4, #map5, #map5] ins(%transposed, %splat_0 : tensor<3x5xi32>, tensor<5x3xi32>) outs(%9 : tensor<5x3xi32>) -> tensor<5x3xi32>
  return %expanded, %4#0, %4#1, %mapped, %7, %10 : tensor<2x1x3x1xi32>, tensor<2x2x3x2xi32>, tensor<2x2x3x2xi32>, tensor<3x2xi32>, tensor<3x2x2xi32>, tensor<5x3xi32>
}
