#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @compute(%arg0: tensor<3xf64>, %arg1: f64, %arg2: f16, %arg3: tensor<4xf64>) -> (tensor<f64>, tensor<f64>, tensor<4xf64>) {
  %cst = arith.constant dense<[[-4, -15, 34, 9, -24], [35, 28, 47, -46, 19]]> : tensor<2x5xi32>
  %c4 = arith.constant 4 : index
  %c4_i32 = arith.constant 4 : i32
  %cst_0 = arith.constant dense<[[4.750000e+00, 4.750000e+00, 0.000000e+00], [3.500000e+00, -6.000000e+00, -1.750000e+00], [8.500000e+00, 1.500000e+01, 0.000000e+00], [-8.250000e+00, -4.500000e+00, 5.250000e+00]]> : tensor<4x3xf16>
  %0 = tensor.empty() : tensor<f64>
  %1 = linalg.fill ins(%arg1 : f64) outs(%0 : tensor<f64>) -> tensor<f64>
  %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<3xf64>) outs(%1 : tensor<f64>) {
  ^bb0(%in: f64, %out: f64):
    %cst_1 = arith.constant 4.750000e+00 : f64
    %5 = arith.mulf %in, %cst_1 : f64
    %6 = arith.cmpf one, %5, %5 : f64
    %7 = arith.select %6, %5, %5 : f64
    %8 = arith.minimumf %out, %7 : f64
    linalg.yield %8 : f64
  } -> tensor<f64>
  %collapsed = tensor.collapse_shape %cst [[0, 1]] : tensor<2x5xi32> into tensor<10xi32>
  %extracted = tensor.extract %collapsed[%c4] : tensor<10xi32>
  %3 = arith.cmpi slt, %extracted, %c4_i32 : i32
  %4 = scf.if %3 -> (tensor<f64>) {
    %collapsed_1 = tensor.collapse_shape %cst_0 [[0, 1]] : tensor<4x3xf16> into tensor<12xf16>
    %padded = tensor.pad %collapsed_1 low[0] high[1] {
    ^bb0(%arg4: index):
      tensor.yield %arg2 : f16
    } : tensor<12xf16> to tensor<13xf16>
    %extracted_2 = tensor.extract %padded[%c4] : tensor<13xf16>
    %extracted_3 = tensor.extract %2[] : tensor<f64>
    %5 = arith.extf %extracted_2 : f16 to f64
    %6 = arith.subf %5, %extracted_3 : f64
    %inserted = tensor.insert %6 into %2[] : tensor<f64>
    scf.yield %inserted : tensor<f64>
  } else {
    scf.yield %2 : tensor<f64>
  }
  %inserted_slice = tensor.insert_slice %arg0 into %arg3[1] [3] [1] : tensor<3xf64> into tensor<4xf64>
  return %2, %4, %inserted_slice : tensor<f64>, tensor<f64>, tensor<4xf64>
}
