#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @compute(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>, %arg2: tensor<4xf32>, %arg3: tensor<f32>, %arg4: index, %arg5: tensor<3x2xf32>, %arg6: f32) -> (tensor<4xf32>, tensor<4x5xf32>, tensor<2x1xf32>) {
  %c11_i32 = arith.constant 11 : i32
  %c4_i32 = arith.constant 4 : i32
  %cst = arith.constant 4.500000e+00 : f32
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %cst_0 = arith.constant dense<[[-1.025000e+01, -1.150000e+01, 1.000000e+01, -9.250000e+00, -1.375000e+01], [-2.250000e+00, -1.325000e+01, 5.000000e+00, 1.500000e+01, -4.750000e+00], [-4.000000e+00, 9.500000e+00, -1.325000e+01, 7.750000e+00, -1.375000e+01], [7.750000e+00, 1.275000e+01, 1.500000e+00, 1.575000e+01, -3.750000e+00]]> : tensor<4x5xf32>
  %cst_1 = arith.constant dense<-1.500000e+01> : tensor<2x1xf32>
  %cst_2 = arith.constant dense<9.500000e+00> : tensor<2x1xf32>
  %0 = arith.cmpi slt, %c11_i32, %c4_i32 : i32
  %1 = scf.if %0 -> (tensor<4xf32>) {
    %padded_3 = tensor.pad %arg0 low[0] high[2] {
    ^bb0(%arg7: index):
      tensor.yield %cst : f32
    } : tensor<4xf32> to tensor<6xf32>
    %12 = tensor.empty() : tensor<6xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%padded_3 : tensor<6xf32>) outs(%12 : tensor<6xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<6xf32>
    %extracted = tensor.extract %13[%c1] : tensor<6xf32>
    %extracted_4 = tensor.extract %arg0[%c3] : tensor<4xf32>
    %14 = arith.subf %extracted, %extracted_4 : f32
    %inserted = tensor.insert %14 into %arg0[%c3] : tensor<4xf32>
    scf.yield %inserted : tensor<4xf32>
  } else {
    %extracted_slice = tensor.extract_slice %arg1[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
    %12 = linalg.dot ins(%extracted_slice, %arg2 : tensor<4xf32>, tensor<4xf32>) outs(%arg3 : tensor<f32>) -> tensor<f32>
    %extracted = tensor.extract %12[] : tensor<f32>
    %13 = arith.remui %arg4, %c4 : index
    %extracted_3 = tensor.extract %arg1[%13] : tensor<4xf32>
    %14 = arith.subf %extracted, %extracted_3 : f32
    %inserted = tensor.insert %14 into %arg1[%13] : tensor<4xf32>
    scf.yield %inserted : tensor<4xf32>
  }
  %2 = tensor.empty() : tensor<4xf32>
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<erf> ins(%1 : tensor<4xf32>) outs(%2 : tensor<4xf32>) -> tensor<4xf32>
  %4 = tensor.empty() : tensor<2x2xf32>
  %5 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel"]} outs(%4 : tensor<2x2xf32>) {
  ^bb0(%out: f32):
    %12 = linalg.index 1 : index
    %c1_3 = arith.constant 1 : index
    %13 = arith.addi %12, %c1_3 : index
    %14 = linalg.index 0 : index
    %extracted = tensor.extract %arg5[%13, %14] : tensor<3x2xf32>
    %cst_4 = arith.constant 3.750000e+00 : f32
    %15 = arith.cmpf true, %extracted, %cst_4 : f32
    %16 = arith.select %15, %extracted, %cst_4 : f32
    linalg.yield %16 : f32
  } -> tensor<2x2xf32>
  %6 = tensor.empty() : tensor<2x2xf32>
  %7 = linalg.ceil ins(%5 : tensor<2x2xf32>) outs(%6 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %padded = tensor.pad %7 low[2, 0] high[0, 3] {
  ^bb0(%arg7: index, %arg8: index):
    %12 = arith.index_cast %arg7 : index to i32
    %13 = arith.uitofp %12 : i32 to f32
    %14 = arith.subf %13, %arg6 : f32
    %15 = arith.index_cast %arg8 : index to i32
    %16 = arith.uitofp %15 : i32 to f32
    %17 = arith.subf %16, %14 : f32
    tensor.yield %17 : f32
  } : tensor<2x2xf32> to tensor<4x5xf32>
  %8 = tensor.empty() : tensor<4x5xf32>
  %9 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%padded, %cst_0 : tensor<4x5xf32>, tensor<4x5xf32>) outs(%8 : tensor<4x5xf32>) {
  ^bb0(%in: f32, %in_3: f32, %out: f32):
    %12 = linalg.index 0 : index
    %13 = arith.index_cast %12 : index to i32
    %14 = arith.sitofp %13 : i32 to f32
    %15 = linalg.index 1 : index
    %16 = arith.index_castui %15 : index to i32
    %17 = arith.sitofp %16 : i32 to f32
    %18 = arith.cmpf ult, %17, %17 : f32
    %19 = arith.select %18, %17, %17 : f32
    %20 = arith.addf %in, %in_3 : f32
    %21 = arith.subf %20, %14 : f32
    %22 = arith.subf %21, %19 : f32
    linalg.yield %22 : f32
  } -> tensor<4x5xf32>
  %10 = tensor.empty() : tensor<2x1xf32>
  %11 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst_1, %cst_2 : tensor<2x1xf32>, tensor<2x1xf32>) outs(%10 : tensor<2x1xf32>) {
  ^bb0(%in: f32, %in_3: f32, %out: f32):
    %12 = math.atan2 %in_3, %in : f32
    %13 = arith.cmpf uge, %12, %in_3 : f32
    %14 = arith.select %13, %12, %in_3 : f32
    linalg.yield %14 : f32
  } -> tensor<2x1xf32>
  return %3, %9, %11 : tensor<4xf32>, tensor<4x5xf32>, tensor<2x1xf32>
}
