#map = affine_map<(d0, d1, d2, d3) -> (d0 + d2, d1 + d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
func.func @compute(%arg0: tensor<4x3xi64>, %arg1: tensor<3x3xf32>, %arg2: tensor<2x2xf32>, %arg3: index, %arg4: tensor<3x3xi64>) -> (tensor<4x3xi64>, tensor<3x3x3xf32>, tensor<4x3xi64>) {
  %c1_i32 = arith.constant 1 : i32
  %c4_i32 = arith.constant 4 : i32
  %cst = arith.constant 0.000000e+00 : f32
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst_0 = arith.constant -1.280000e+02 : f32
  %cst_1 = arith.constant 1.270000e+02 : f32
  %c3_i64 = arith.constant 3 : i64
  %cst_2 = arith.constant dense<-5.000000e-01> : tensor<3x3xf32>
  %0 = arith.cmpi slt, %c1_i32, %c4_i32 : i32
  %1 = scf.if %0 -> (tensor<4x3xi64>) {
    %cast = tensor.cast %arg1 : tensor<3x3xf32> to tensor<3x?xf32>
    %4 = tensor.empty(%c2, %c2) : tensor<?x?xf32>
    %5 = linalg.fill ins(%cst : f32) outs(%4 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%cast, %arg2 : tensor<3x?xf32>, tensor<2x2xf32>) outs(%5 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_4: f32, %out: f32):
      %13 = math.absf %in : f32
      %14 = arith.mulf %13, %in_4 : f32
      %15 = arith.addf %out, %14 : f32
      linalg.yield %15 : f32
    } -> tensor<?x?xf32>
    %7 = arith.remui %arg3, %c2 : index
    %extracted = tensor.extract %6[%c0, %7] : tensor<?x?xf32>
    %extracted_3 = tensor.extract %arg0[%c0, %c1] : tensor<4x3xi64>
    %8 = arith.maxnumf %extracted, %cst_0 : f32
    %9 = arith.minnumf %8, %cst_1 : f32
    %10 = arith.fptosi %9 : f32 to i64
    %11 = arith.muli %extracted_3, %c3_i64 : i64
    %12 = arith.addi %11, %10 : i64
    %inserted = tensor.insert %12 into %arg0[%c0, %c1] : tensor<4x3xi64>
    scf.yield %inserted : tensor<4x3xi64>
  } else {
    scf.yield %arg0 : tensor<4x3xi64>
  }
  %inserted_slice = tensor.insert_slice %arg4 into %1[1, 0] [3, 3] [1, 1] : tensor<3x3xi64> into tensor<4x3xi64>
  %2 = tensor.empty() : tensor<3x3x3xf32>
  %3 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<3x3xf32>) outs(%2 : tensor<3x3x3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %4 = math.asinh %in : f32
    %5 = arith.cmpf ult, %4, %in : f32
    %6 = arith.select %5, %in, %4 : f32
    %cst_3 = arith.constant -1.125000e+01 : f32
    %7 = arith.select %5, %6, %cst_3 : f32
    linalg.yield %7 : f32
  } -> tensor<3x3x3xf32>
  %extracted_slice = tensor.extract_slice %1[0, 0] [4, 3] [1, 1] : tensor<4x3xi64> to tensor<4x3xi64>
  return %inserted_slice, %3, %extracted_slice : tensor<4x3xi64>, tensor<3x3x3xf32>, tensor<4x3xi64>
}
