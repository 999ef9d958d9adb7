#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1, d0)>
#map4 = affine_map<(d0, d1, d2) -> ()>
#map5 = affine_map<(d0, d1, d2) -> (d0)>
func.func @compute(%arg0: tensor<1x2xi32>, %arg1: tensor<1x4xi32>, %arg2: tensor<1xi32>, %arg3: tensor<1xi32>, %arg4: tensor<1x1x2xi32>, %arg5: tensor<2xi32>, %arg6: tensor<2xi32>) -> (tensor<1x4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<4xi32>) {
  %c44_i32 = arith.constant 44 : i32
  %cst = arith.constant dense<[-4, 47, 32, -1]> : tensor<4xi32>
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0, 2] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<1x4xi32>
  %0 = tensor.empty() : tensor<1x4xi32>
  %1 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%inserted_slice, %inserted_slice : tensor<1x4xi32>, tensor<1x4xi32>) outs(%0 : tensor<1x4xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32):
    %4 = arith.subi %in_1, %in : i32
    linalg.yield %4 : i32
  } -> tensor<1x4xi32>
  %2 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg1 : tensor<1x4xi32>) outs(%arg2 : tensor<1xi32>) {
  ^bb0(%in: i32, %out: i32):
    %c-48_i32 = arith.constant -48 : i32
    %4 = arith.subi %in, %c-48_i32 : i32
    %c6_i32 = arith.constant 6 : i32
    %5 = arith.subi %c6_i32, %4 : i32
    %6 = arith.addi %out, %5 : i32
    linalg.yield %6 : i32
  } -> tensor<1xi32>
  %concat = tensor.concat dim(0) %arg3, %2 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %3:2 = linalg.generic {indexing_maps = [#map3, #map4, #map5, #map5], iterator_types = ["parallel", "reduction", "reduction"]} ins(%arg4, %c44_i32 : tensor<1x1x2xi32>, i32) outs(%arg5, %arg6 : tensor<2xi32>, tensor<2xi32>) {
  ^bb0(%in: i32, %in_1: i32, %out: i32, %out_2: i32):
    %cst_3 = arith.constant 6.000000e+00 : f32
    %4 = arith.fptoui %cst_3 : f32 to i32
    %5 = arith.xori %in, %in_1 : i32
    %6 = arith.xori %5, %4 : i32
    %7 = arith.maxsi %out, %6 : i32
    %c-48_i32 = arith.constant -48 : i32
    %8 = arith.subi %4, %c-48_i32 : i32
    %9 = arith.subi %8, %c-48_i32 : i32
    %10 = arith.muli %out_2, %9 : i32
    linalg.yield %7, %10 : i32, i32
  } -> (tensor<2xi32>, tensor<2xi32>)
  %inserted_slice_0 = tensor.insert_slice %3#1 into %cst[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %1, %concat, %3#0, %inserted_slice_0 : tensor<1x4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<4xi32>
}
