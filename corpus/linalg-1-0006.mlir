#map = affine_map<() -> ()>
#map1 = affine_map<(d0) -> (d0)>
func.func @compute(%arg0: tensor<i32>, %arg1: i32) -> tensor<2xi32> {
  %0 = tensor.empty() : tensor<i32>
  %1 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = []} ins(%arg0, %arg0, %arg0 : tensor<i32>, tensor<i32>, tensor<i32>) outs(%0 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %in_1: i32, %out: i32):
    %7 = arith.extsi %in_1 : i32 to i64
    %8 = arith.extui %in_0 : i32 to i64
    %9 = arith.muli %7, %8 : i64
    %10 = arith.trunci %9 : i64 to i32
    %c-1_i32 = arith.constant -1 : i32
    %11 = arith.extsi %10 : i32 to i64
    %12 = arith.extsi %c-1_i32 : i32 to i64
    %13 = arith.muli %11, %12 : i64
    %c32_i64 = arith.constant 32 : i64
    %14 = arith.shrui %13, %c32_i64 : i64
    %15 = arith.trunci %14 : i64 to i32
    %16 = arith.xori %in, %15 : i32
    linalg.yield %16 : i32
  } -> tensor<i32>
  %splat = tensor.splat %arg1 : tensor<i32>
  %2 = tensor.empty() : tensor<i32>
  %3 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = []} ins(%1, %splat, %1 : tensor<i32>, tensor<i32>, tensor<i32>) outs(%2 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %in_1: i32, %out: i32):
    %c1_i32 = arith.constant 1 : i32
    %7 = arith.extsi %c1_i32 : i32 to i64
    %8 = arith.extsi %in_1 : i32 to i64
    %9 = arith.muli %7, %8 : i64
    %10 = arith.trunci %9 : i64 to i32
    %c5_i32 = arith.constant 5 : i32
    %11 = math.ipowi %10, %c5_i32 : i32
    %12 = arith.subi %in, %in_0 : i32
    %13 = arith.xori %12, %11 : i32
    linalg.yield %13 : i32
  } -> tensor<i32>
  %4 = tensor.empty() : tensor<2xi32>
  %broadcasted = linalg.broadcast ins(%3 : tensor<i32>) outs(%4 : tensor<2xi32>) dimensions = [0] 
  %5 = tensor.empty() : tensor<2xi32>
  %6 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%broadcasted : tensor<2xi32>) outs(%5 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %7 = linalg.index 0 : index
    %8 = arith.index_cast %7 : index to i32
    %9 = arith.xori %in, %8 : i32
    linalg.yield %9 : i32
  } -> tensor<2xi32>
  return %6 : tensor<2xi32>
}
