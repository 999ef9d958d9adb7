#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> ()>
func.func @compute(%arg0: i32, %arg1: tensor<i32>, %arg2: tensor<2x5xi32>, %arg3: tensor<i32>, %arg4: tensor<2x1x1xi32>) -> (tensor<3x3xi32>, tensor<4x2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3_i32 = arith.constant 3 : i32
  %c4 = arith.constant 4 : index
  %0 = tensor.empty() : tensor<3x3xi32>
  %1 = linalg.fill ins(%arg0 : i32) outs(%0 : tensor<3x3xi32>) -> tensor<3x3xi32>
  %2 = tensor.empty() : tensor<4x2x2xi32>
  %3 = linalg.fill ins(%arg0 : i32) outs(%2 : tensor<4x2x2xi32>) -> tensor<4x2x2xi32>
  %4 = scf.for %arg5 = %c0 to %c0 step %c1 iter_args(%arg6 = %3) -> (tensor<4x2x2xi32>) {
    %8 = tensor.empty() : tensor<4x2x2xi32>
    %9 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg6, %arg1 : tensor<4x2x2xi32>, tensor<i32>) outs(%8 : tensor<4x2x2xi32>) {
    ^bb0(%in: i32, %in_1: i32, %out: i32):
      %c2_i32 = arith.constant 2 : i32
      %15 = arith.subi %in_1, %c2_i32 : i32
      %16 = arith.subi %in, %15 : i32
      linalg.yield %16 : i32
    } -> tensor<4x2x2xi32>
    %extracted_slice = tensor.extract_slice %arg2[0, 2] [2, 1] [1, 1] : tensor<2x5xi32> to tensor<2x1xi32>
    %10 = linalg.sub ins(%9, %arg6 : tensor<4x2x2xi32>, tensor<4x2x2xi32>) outs(%arg6 : tensor<4x2x2xi32>) -> tensor<4x2x2xi32>
    %extracted = tensor.extract %extracted_slice[%c0, %c0] : tensor<2x1xi32>
    %11 = arith.remui %arg5, %c2 : index
    %12 = arith.remui %arg5, %c2 : index
    %extracted_0 = tensor.extract %10[%c1, %11, %12] : tensor<4x2x2xi32>
    %13 = arith.muli %extracted_0, %c3_i32 : i32
    %14 = arith.addi %13, %extracted : i32
    %inserted = tensor.insert %14 into %10[%c1, %11, %12] : tensor<4x2x2xi32>
    scf.yield %inserted : tensor<4x2x2xi32>
  }
  %5 = tensor.empty() : tensor<4x2x2xi32>
  %6 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4, %arg3 : tensor<4x2x2xi32>, tensor<i32>) outs(%5 : tensor<4x2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %8 = arith.trunci %in_0 : i32 to i8
    %9 = arith.extsi %8 : i8 to i32
    %10 = arith.subi %9, %in : i32
    linalg.yield %10 : i32
  } -> tensor<4x2x2xi32>
  %7 = scf.for %arg5 = %c0 to %c1 step %c1 iter_args(%arg6 = %6) -> (tensor<4x2x2xi32>) {
    %extracted_slice = tensor.extract_slice %arg6[0, 1, 0] [2, 1, 1] [3, 1, 1] : tensor<4x2x2xi32> to tensor<2x1x1xi32>
    %8 = arith.maxsi %extracted_slice, %arg4 : tensor<2x1x1xi32>
    %9 = arith.remui %arg5, %c2 : index
    %10 = arith.remui %arg5, %c1 : index
    %11 = arith.remui %arg5, %c1 : index
    %extracted = tensor.extract %8[%9, %10, %11] : tensor<2x1x1xi32>
    %12 = arith.remui %arg5, %c4 : index
    %13 = arith.remui %arg5, %c2 : index
    %extracted_0 = tensor.extract %arg6[%12, %13, %c0] : tensor<4x2x2xi32>
    %14 = arith.muli %extracted_0, %c3_i32 : i32
    %15 = arith.addi %14, %extracted : i32
    %inserted = tensor.insert %15 into %arg6[%12, %13, %c0] : tensor<4x2x2xi32>
    scf.yield %inserted : tensor<4x2x2xi32>
  }
  return %1, %7 : tensor<3x3xi32>, tensor<4x2x2xi32>
}
