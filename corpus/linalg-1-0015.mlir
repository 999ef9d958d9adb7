#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> ()>
#map2 = affine_map<(d0, d1) -> (d1)>
func.func @compute(%arg0: tensor<2x2xf32>, %arg1: tensor<2x4xf32>, %arg2: f64, %arg3: tensor<2x4xf64>, %arg4: tensor<6x2x4xf32>, %arg5: f64) -> (tensor<4xf32>, tensor<2x4xf64>, tensor<6x2x2xf64>, tensor<6x1x2x2x2xf32>) {
  %cst = arith.constant 4.000000e+00 : f32
  %cst_0 = arith.constant 4.750000e+00 : f32
  %cst_1 = arith.constant 0.000000e+00 : f32
  %cst_2 = arith.constant dense<[-4.750000e+00, -5.750000e+00, 1.525000e+01, -2.000000e+00]> : tensor<4xf64>
  %cst_3 = arith.constant dense<[[[-46, 11], [-44, 49], [-30, 1], [-31, 20]], [[38, 3], [16, -19], [-50, 47], [-44, 16]], [[-25, 45], [45, -48], [49, 23], [8, 27]], [[50, -49], [48, -14], [1, -37], [-30, -48]], [[-28, 15], [0, 39], [40, 43], [3, -5]], [[33, -48], [41, 33], [47, 39], [44, -28]]]> : tensor<6x4x2xi8>
  %0 = tensor.empty() : tensor<2x4xf32>
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<2x4xf32>) -> tensor<2x4xf32>
  %splat = tensor.splat %cst_0 : tensor<f32>
  %2 = tensor.empty() : tensor<4xf32>
  %3 = linalg.fill ins(%cst_1 : f32) outs(%2 : tensor<4xf32>) -> tensor<4xf32>
  %4 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction", "parallel"]} ins(%1, %splat : tensor<2x4xf32>, tensor<f32>) outs(%3 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_5: f32, %out: f32):
    %13 = linalg.index 0 : index
    %14 = linalg.index 0 : index
    %extracted = tensor.extract %arg0[%13, %14] : tensor<2x2xf32>
    %15 = linalg.index 0 : index
    %16 = arith.index_cast %15 : index to i32
    %17 = arith.uitofp %16 : i32 to f32
    %18 = linalg.index 1 : index
    %19 = arith.index_cast %18 : index to i32
    %20 = arith.sitofp %19 : i32 to f32
    %cst_6 = arith.constant 4.000000e+00 : f32
    %21 = arith.minnumf %20, %cst_6 : f32
    %22 = arith.subf %in, %in_5 : f32
    %23 = arith.subf %22, %extracted : f32
    %24 = arith.subf %23, %17 : f32
    %25 = arith.addf %24, %21 : f32
    %26 = arith.mulf %out, %25 : f32
    linalg.yield %26 : f32
  } -> tensor<4xf32>
  %5 = tensor.empty() : tensor<2x4xf64>
  %6 = linalg.fill ins(%arg2 : f64) outs(%5 : tensor<2x4xf64>) -> tensor<2x4xf64>
  %7 = linalg.matmul ins(%arg0, %arg1 : tensor<2x2xf32>, tensor<2x4xf32>) outs(%6 : tensor<2x4xf64>) -> tensor<2x4xf64>
  %8 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%7, %arg3, %7 : tensor<2x4xf64>, tensor<2x4xf64>, tensor<2x4xf64>) outs(%7 : tensor<2x4xf64>) {
  ^bb0(%in: f64, %in_5: f64, %in_6: f64, %out: f64):
    %13 = linalg.index 1 : index
    %extracted = tensor.extract %cst_2[%13] : tensor<4xf64>
    %14 = math.cosh %extracted : f64
    %15 = math.powf %in_6, %14 : f64
    %16 = arith.subf %in, %in_5 : f64
    %17 = arith.addf %16, %15 : f64
    %18 = arith.subf %17, %out : f64
    linalg.yield %18 : f64
  } -> tensor<2x4xf64>
  %splat_4 = tensor.splat %arg5 : tensor<6x2x2xf64>
  %9 = linalg.batch_matmul ins(%arg4, %cst_3 : tensor<6x2x4xf32>, tensor<6x4x2xi8>) outs(%splat_4 : tensor<6x2x2xf64>) -> tensor<6x2x2xf64>
  %extracted_slice = tensor.extract_slice %arg4[0, 0, 0] [6, 2, 4] [1, 1, 1] : tensor<6x2x4xf32> to tensor<6x2x4xf32>
  %10 = tensor.empty() : tensor<6x2x4xf32>
  %11 = linalg.sub ins(%extracted_slice, %arg4 : tensor<6x2x4xf32>, tensor<6x2x4xf32>) outs(%10 : tensor<6x2x4xf32>) -> tensor<6x2x4xf32>
  %inserted_slice = tensor.insert_slice %11 into %arg4[0, 0, 0] [6, 2, 4] [1, 1, 1] : tensor<6x2x4xf32> into tensor<6x2x4xf32>
  %12 = tensor.empty() : tensor<6x1x2x2x2xf32>
  %pack = linalg.pack %inserted_slice outer_dims_perm = [0, 1, 2] inner_dims_pos = [1, 2] inner_tiles = [2, 2] into %12 : tensor<6x2x4xf32> -> tensor<6x1x2x2x2xf32>
  return %4, %8, %9, %pack : tensor<4xf32>, tensor<2x4xf64>, tensor<6x2x2xf64>, tensor<6x1x2x2x2xf32>
}
