#map = affine_map<(d0, d1, d2, d3) -> (d0, d2 + d3, d1)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d1, d0, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map5 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
func.func @compute(%arg0: tensor<4x4x2xi32>, %arg1: tensor<4x2xi32>, %arg2: tensor<4x4x2xi1>, %arg3: i32, %arg4: tensor<1x3xbf16>) -> (tensor<5xi32>, tensor<1x4xi32>, tensor<1x3xbf16>) {
  %c10_i32 = arith.constant 10 : i32
  %c1_i32 = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant dense<[[[-31, -32], [18, -17], [49, -13], [23, 47], [18, 20], [19, 31], [29, -41], [-43, -34], [-29, -10]], [[-47, 21], [15, -29], [21, 36], [7, -24], [1, -41], [39, -30], [-39, 17], [38, 23], [-2, -21]], [[-9, 31], [3, 21], [-37, -46], [10, -44], [13, 29], [-10, 19], [19, 39], [8, -11], [13, 26]], [[4, 32], [-45, 0], [-40, 0], [-11, 37], [-30, -37], [16, 49], [-14, 33], [12, 46], [-1, 40]]]> : tensor<4x9x2xi32>
  %c4 = arith.constant 4 : index
  %c3_i32 = arith.constant 3 : i32
  %c0_i32 = arith.constant 0 : i32
  %c3 = arith.constant 3 : index
  %splat = tensor.splat %c10_i32 : tensor<3xi32>
  %padded = tensor.pad %splat low[1] high[1] {
  ^bb0(%arg5: index):
    tensor.yield %c1_i32 : i32
  } : tensor<3xi32> to tensor<5xi32>
  %0 = scf.for %arg5 = %c0 to %c2 step %c1 iter_args(%arg6 = %padded) -> (tensor<5xi32>) {
    %6 = tensor.empty() : tensor<6xi32>
    %7 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%cst, %6 : tensor<4x9x2xi32>, tensor<6xi32>) outs(%arg0 : tensor<4x4x2xi32>) {
    ^bb0(%in: i32, %in_1: i32, %out: i32):
      %13 = arith.addi %out, %in : i32
      linalg.yield %13 : i32
    } -> tensor<4x4x2xi32>
    %8 = tensor.empty() : tensor<4x4x2xi32>
    %9 = linalg.elementwise kind=#linalg.elementwise_kind<select> indexing_maps = [#map3, #map3, #map4, #map5] ins(%arg2, %7, %arg1 : tensor<4x4x2xi1>, tensor<4x4x2xi32>, tensor<4x2xi32>) outs(%8 : tensor<4x4x2xi32>) -> tensor<4x4x2xi32>
    %10 = arith.remui %arg5, %c4 : index
    %extracted = tensor.extract %9[%10, %c0, %c0] : tensor<4x4x2xi32>
    %extracted_0 = tensor.extract %arg6[%c2] : tensor<5xi32>
    %11 = arith.muli %extracted_0, %c3_i32 : i32
    %12 = arith.addi %11, %extracted : i32
    %inserted = tensor.insert %12 into %arg6[%c2] : tensor<5xi32>
    scf.yield %inserted : tensor<5xi32>
  }
  %from_elements = tensor.from_elements %arg3, %arg3, %c0_i32, %arg3 : tensor<1x1x2x2xi32>
  %1 = tensor.empty() : tensor<1x1x2x2xi32>
  %2 = linalg.fill ins(%arg3 : i32) outs(%1 : tensor<1x1x2x2xi32>) -> tensor<1x1x2x2xi32>
  %3 = scf.forall (%arg5) in (1) shared_outs(%arg6 = %2) -> (tensor<1x1x2x2xi32>) {
    %extracted_slice = tensor.extract_slice %from_elements[%arg5, 0, 0, 0] [1, 1, 2, 2] [1, 1, 1, 1] : tensor<1x1x2x2xi32> to tensor<1x1x2x2xi32>
    %extracted_slice_0 = tensor.extract_slice %arg6[%arg5, 0, 0, 0] [1, 1, 2, 2] [1, 1, 1, 1] : tensor<1x1x2x2xi32> to tensor<1x1x2x2xi32>
    %6 = linalg.sub ins(%extracted_slice, %extracted_slice_0 : tensor<1x1x2x2xi32>, tensor<1x1x2x2xi32>) outs(%extracted_slice_0 : tensor<1x1x2x2xi32>) -> tensor<1x1x2x2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %6 into %arg6[%arg5, 0, 0, 0] [1, 1, 2, 2] [1, 1, 1, 1] : tensor<1x1x2x2xi32> into tensor<1x1x2x2xi32>
    }
  }
  %collapsed = tensor.collapse_shape %3 [[0], [1, 2, 3]] : tensor<1x1x2x2xi32> into tensor<1x4xi32>
  %4 = tensor.empty(%c3) : tensor<1x?xbf16>
  %cast = tensor.cast %4 : tensor<1x?xbf16> to tensor<1x3xbf16>
  %5 = linalg.softmax dimension(1) ins(%arg4 : tensor<1x3xbf16>) outs(%cast : tensor<1x3xbf16>) -> tensor<1x3xbf16>
  return %0, %collapsed, %5 : tensor<5xi32>, tensor<1x4xi32>, tensor<1x3xbf16>
}
