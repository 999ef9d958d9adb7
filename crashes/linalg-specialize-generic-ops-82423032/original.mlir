#map = affine_map<(d0, d1, d2) -> (d1, d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map5 = affine_map<(d0, d1) -> ()>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#map7 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d2, d3, d5)>
#map8 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d1, d2, d4, d5)>
#map9 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d3, d4)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d1, d2, d3)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d2, d1, d0, d3)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0 * 2 + d2, d1 * 2 + d3)>
#map13 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map14 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
func.func @compute(%arg0: tensor<3x3x3xf32>, %arg1: tensor<5x3xf32>, %arg2: tensor<3x6xf32>, %arg3: f32, %arg4: tensor<2x5xf32>, %arg5: tensor<2x2x3x3xf32>, %arg6: tensor<2x2x4x3xf32>) -> (tensor<3x3x3xf32>, tensor<5x6xf32>, tensor<5x6x3xf32>, tensor<3x3x3x3xf32>, tensor<4x6xf32>) {
  %cst = arith.constant 0.000000e+00 : f32
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst_0 = arith.constant 1.150000e+01 : f32
  %cst_1 = arith.constant dense<[[[[-3.250000e+00, -1.450000e+01, -5.500000e+00, 8.250000e+00], [7.250000e+00, 1.075000e+01, -1.125000e+01, 1.225000e+01], [-1.125000e+01, -3.250000e+00, 1.400000e+01, 2.750000e+00]], [[-6.750000e+00, 2.500000e-01, -6.000000e+00, 6.250000e+00], [-1.575000e+01, 3.750000e+00, 5.750000e+00, -3.250000e+00], [-1.550000e+01, -4.000000e+00, -1.000000e+01, -3.750000e+00]]], [[[1.250000e+00, 3.750000e+00, 4.500000e+00, -1.050000e+01], [1.600000e+01, -8.000000e+00, -8.500000e+00, -2.000000e+00], [4.500000e+00, 3.250000e+00, -1.125000e+01, -9.250000e+00]], [[-1.350000e+01, 1.300000e+01, -7.250000e+00, -1.150000e+01], [1.500000e+00, -1.000000e+00, -1.550000e+01, -7.000000e+00], [1.425000e+01, -1.000000e+01, -1.250000e+01, -1.275000e+01]]]]> : tensor<2x2x3x4xf32>
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c4 = arith.constant 4 : index
  %cst_2 = arith.constant dense<[[[-2.000000e+00, 1.550000e+01, 5.500000e+00], [7.500000e-01, 0.000000e+00, 1.025000e+01], [-9.000000e+00, -9.750000e+00, 1.075000e+01], [-1.425000e+01, -7.250000e+00, -8.500000e+00], [-7.250000e+00, 3.500000e+00, -1.175000e+01], [8.500000e+00, 3.750000e+00, -1.175000e+01]], [[-1.600000e+01, 1.350000e+01, 1.200000e+01], [4.750000e+00, 6.250000e+00, 1.275000e+01], [1.325000e+01, -3.750000e+00, -2.250000e+00], [-1.375000e+01, 7.250000e+00, 1.250000e+00], [-1.300000e+01, 1.375000e+01, -2.500000e+00], [1.075000e+01, -1.750000e+00, -1.750000e+00]], [[1.500000e+00, 1.200000e+01, 5.250000e+00], [-1.000000e+01, 4.750000e+00, -1.000000e+00], [1.175000e+01, -4.750000e+00, -4.500000e+00], [1.575000e+01, -1.075000e+01, 1.050000e+01], [6.500000e+00, -1.175000e+01, -1.225000e+01], [7.250000e+00, -2.000000e+00, 1.325000e+01]], [[6.250000e+00, 7.250000e+00, 8.500000e+00], [-1.400000e+01, -2.750000e+00, 3.250000e+00], [-4.000000e+00, -8.500000e+00, -1.325000e+01], [-1.225000e+01, -6.750000e+00, 1.000000e+01], [2.250000e+00, -8.000000e+00, -1.425000e+01], [-7.750000e+00, 4.500000e+00, -4.500000e+00]], [[-5.000000e+00, 1.025000e+01, -3.000000e+00], [5.750000e+00, -5.750000e+00, 6.000000e+00], [-3.000000e+00, 1.075000e+01, -7.750000e+00], [1.600000e+01, 9.500000e+00, -2.500000e-01], [6.000000e+00, -8.250000e+00, 7.750000e+00], [-1.600000e+01, -1.175000e+01, -2.250000e+00]]]> : tensor<5x6x3xf32>
  %cst_3 = arith.constant dense<[[[[-1.550000e+01, 1.500000e+01, 4.000000e+00], [9.750000e+00, -1.075000e+01, -1.275000e+01], [-1.025000e+01, 1.225000e+01, -6.750000e+00]], [[1.525000e+01, 1.450000e+01, 8.500000e+00], [1.275000e+01, 1.025000e+01, -1.450000e+01], [-1.475000e+01, -7.250000e+00, -2.250000e+00]], [[-1.150000e+01, -1.125000e+01, -7.250000e+00], [9.500000e+00, 1.175000e+01, 8.250000e+00], [-1.550000e+01, -7.500000e+00, -2.750000e+00]]], [[[1.500000e+00, 1.400000e+01, 4.500000e+00], [4.250000e+00, -1.100000e+01, -5.000000e-01], [5.250000e+00, 4.750000e+00, 1.550000e+01]], [[3.000000e+00, -7.500000e-01, 1.500000e+00], [0.000000e+00, -4.000000e+00, -1.300000e+01], [7.250000e+00, -7.000000e+00, -1.175000e+01]], [[2.000000e+00, -9.500000e+00, 5.000000e-01], [-1.325000e+01, -7.500000e-01, 1.025000e+01], [-2.500000e-01, 3.500000e+00, -1.300000e+01]]], [[[-1.425000e+01, -9.750000e+00, 1.525000e+01], [-5.500000e+00, 8.250000e+00, 1.000000e+01], [-6.000000e+00, -6.000000e+00, -6.750000e+00]], [[-1.475000e+01, -5.250000e+00, -6.500000e+00], [1.075000e+01, 9.500000e+00, 1.225000e+01], [-9.750000e+00, -7.500000e-01, -2.500000e-01]], [[1.400000e+01, 9.000000e+00, -1.050000e+01], [1.600000e+01, -7.750000e+00, 0.000000e+00], [-9.250000e+00, -5.000000e+00, 1.500000e+00]]]]> : tensor<3x3x3x3xf32>
  %cst_4 = arith.constant 4.750000e+00 : f32
  %cst_5 = arith.constant dense<[[1.400000e+01], [-5.500000e+00]]> : tensor<2x1xf32>
  %cst_6 = arith.constant dense<[[6.250000e+00, -1.400000e+01, -3.750000e+00, 3.250000e+00, -1.425000e+01, 5.500000e+00, 0.000000e+00, 4.500000e+00, 1.300000e+01, -8.750000e+00, -4.000000e+00], [-8.000000e+00, -1.150000e+01, -1.000000e+00, 5.000000e-01, -4.500000e+00, -1.125000e+01, -1.275000e+01, 8.000000e+00, 1.250000e+01, 1.600000e+01, 8.000000e+00], [-1.275000e+01, -8.750000e+00, 1.275000e+01, 5.000000e+00, 0.000000e+00, -4.500000e+00, -1.750000e+00, 1.425000e+01, 1.350000e+01, 6.750000e+00, 8.750000e+00], [3.250000e+00, 3.500000e+00, -3.000000e+00, 5.000000e+00, 6.500000e+00, -1.150000e+01, 1.575000e+01, 1.025000e+01, 3.500000e+00, 1.225000e+01, 7.750000e+00], [8.500000e+00, -7.750000e+00, 9.500000e+00, -6.250000e+00, -7.750000e+00, -4.000000e+00, -7.250000e+00, -3.500000e+00, 1.050000e+01, 1.150000e+01, -6.750000e+00], [-1.325000e+01, 1.100000e+01, -1.600000e+01, 1.400000e+01, 1.150000e+01, 1.250000e+01, 6.000000e+00, -5.500000e+00, 6.250000e+00, -5.000000e+00, -3.250000e+00], [7.250000e+00, -3.000000e+00, -1.250000e+00, -5.000000e-01, -1.125000e+01, -1.575000e+01, 9.250000e+00, 8.750000e+00, -1.550000e+01, 3.250000e+00, 4.500000e+00], [3.000000e+00, 8.250000e+00, -6.750000e+00, -5.000000e+00, 4.000000e+00, 2.500000e+00, -1.050000e+01, -6.750000e+00, 1.375000e+01, -1.250000e+00, -1.200000e+01], [1.000000e+01, 6.750000e+00, 9.000000e+00, 1.025000e+01, 9.750000e+00, 1.150000e+01, 1.575000e+01, -6.500000e+00, 1.125000e+01, -5.000000e+00, -7.250000e+00]]> : tensor<9x11xf32>
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %arg0 : tensor<3x3x3xf32>, tensor<3x3x3xf32>) outs(%arg0 : tensor<3x3x3xf32>) {
  ^bb0(%in: f32, %in_7: f32, %out: f32):
    %10 = arith.minimumf %in, %in_7 : f32
    %11 = arith.negf %10 : f32
    linalg.yield %11 : f32
  } -> tensor<3x3x3xf32>
  %1 = tensor.empty() : tensor<5x6xf32>
  %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<5x6xf32>) -> tensor<5x6xf32>
  %3 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %arg2 : tensor<5x3xf32>, tensor<3x6xf32>) outs(%2 : tensor<5x6xf32>) {
  ^bb0(%in: f32, %in_7: f32, %out: f32):
    %10 = arith.mulf %in, %in_7 : f32
    %11 = arith.addf %10, %out : f32
    linalg.yield %11 : f32
  } -> tensor<5x6xf32>
  %4:2 = scf.for %arg7 = %c0 to %c3 step %c1 iter_args(%arg8 = %3, %arg9 = %3) -> (tensor<5x6xf32>, tensor<5x6xf32>) {
    %10 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel"]} ins(%arg3 : f32) outs(%arg4 : tensor<2x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %cst_0 : f32
    } -> tensor<2x5xf32>
    %11 = linalg.generic {indexing_maps = [#map7, #map8, #map9], iterator_types = ["parallel", "parallel", "reduction", "parallel", "parallel", "reduction"]} ins(%arg5, %arg6 : tensor<2x2x3x3xf32>, tensor<2x2x4x3xf32>) outs(%cst_1 : tensor<2x2x3x4xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %23 = arith.mulf %in, %in_11 : f32
      %24 = arith.addf %out, %23 : f32
      linalg.yield %24 : f32
    } -> tensor<2x2x3x4xf32>
    %extracted = tensor.extract %10[%c0, %c2] : tensor<2x5xf32>
    %12 = arith.remui %arg7, %c5 : index
    %13 = arith.remui %arg7, %c6 : index
    %extracted_7 = tensor.extract %arg8[%12, %13] : tensor<5x6xf32>
    %14 = arith.subf %extracted, %extracted_7 : f32
    %inserted = tensor.insert %14 into %arg8[%12, %13] : tensor<5x6xf32>
    %15 = arith.remui %arg7, %c2 : index
    %16 = arith.remui %arg7, %c3 : index
    %17 = arith.remui %arg7, %c4 : index
    %extracted_8 = tensor.extract %11[%15, %c1, %16, %17] : tensor<2x2x3x4xf32>
    %18 = arith.remui %arg7, %c5 : index
    %19 = arith.remui %arg7, %c6 : index
    %extracted_9 = tensor.extract %inserted[%18, %19] : tensor<5x6xf32>
    %20 = arith.subf %extracted_8, %extracted_9 : f32
    %inserted_10 = tensor.insert %20 into %inserted[%18, %19] : tensor<5x6xf32>
    %21 = linalg.generic {indexing_maps = [#map6, #map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%arg9, %arg9 : tensor<5x6xf32>, tensor<5x6xf32>) outs(%arg9 : tensor<5x6xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %23 = arith.mulf %in, %in_11 : f32
      linalg.yield %23 : f32
    } -> tensor<5x6xf32>
    %22 = linalg.sub ins(%21, %arg9 : tensor<5x6xf32>, tensor<5x6xf32>) outs(%arg9 : tensor<5x6xf32>) -> tensor<5x6xf32>
    scf.yield %inserted_10, %22 : tensor<5x6xf32>, tensor<5x6xf32>
  }
  %5 = linalg.generic {indexing_maps = [#map4, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4#1 : tensor<5x6xf32>) outs(%cst_2 : tensor<5x6x3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %10 = math.floor %in : f32
    linalg.yield %10 : f32
  } -> tensor<5x6x3xf32>
  %6 = linalg.generic {indexing_maps = [#map10, #map11], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<3x3x3xf32>) outs(%cst_3 : tensor<3x3x3x3xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %cst_4 : f32
  } -> tensor<3x3x3x3xf32>
  %7 = tensor.empty() : tensor<4x6xf32>
  %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<4x6xf32>) -> tensor<4x6xf32>
  %9 = linalg.generic {indexing_maps = [#map12, #map13, #map14], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%cst_6, %cst_5 : tensor<9x11xf32>, tensor<2x1xf32>) outs(%8 : tensor<4x6xf32>) {
  ^bb0(%in: f32, %in_7: f32, %out: f32):
    %10 = arith.mulf %in, %in_7 : f32
    %11 = arith.addf %out, %10 : f32
    linalg.yield %11 : f32
  } -> tensor<4x6xf32>
  return %0, %4#0, %5, %6, %9 : tensor<3x3x3xf32>, tensor<5x6xf32>, tensor<5x6x3xf32>, tensor<3x3x3x3xf32>, tensor<4x6xf32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(linalg-specialize-generic-ops)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "3480433996"
    }
  }
#-}
