func.func @compute(%arg0: memref<6xi16>, %arg1: i1, %arg2: i1, %arg3: memref<1x7xi16>, %arg4: vector<3x4xi32>, %arg5: vector<4xi16>, %arg6: vector<4xi16>, %arg7: memref<3xf32>, %arg8: f32, %arg9: f32, %arg10: memref<3xf32>, %arg11: f32) -> (vector<4xi1>, vector<3x4xi1>, vector<3x4xi16>, vector<3xf32>) {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  %true = arith.constant true
  %cst = arith.constant dense<19> : vector<4xi16>
  %c1 = arith.constant 1 : index
  %cst_0 = arith.constant dense<6> : vector<3x4xi32>
  %cst_1 = arith.constant dense<[7, 7, 5, 2]> : vector<4xi16>
  %0 = vector.step : vector<4xindex>
  %1 = arith.index_cast %0 : vector<4xindex> to vector<4xi32>
  %2 = ub.poison : vector<4xi1>
  %3 = vector.insert %false, %2 [1] : i1 into vector<4xi1>
  %4 = vector.insert %arg1, %3 [2] : i1 into vector<4xi1>
  %5 = vector.insert %true, %4 [3] : i1 into vector<4xi1>
  %6 = vector.insert %arg2, %5 [0] : i1 into vector<4xi1>
  %7 = vector.gather %arg0[%c0] [%1], %6, %cst : memref<6xi16>, vector<4xi32>, vector<4xi1>, vector<4xi16> into vector<4xi16>
  %8 = arith.remui %arg4, %cst_0 : vector<3x4xi32>
  %9 = ub.poison : vector<3x4xi1>
  %10 = vector.insert %6, %9 [0] : vector<4xi1> into vector<3x4xi1>
  %11 = vector.insert %6, %10 [2] : vector<4xi1> into vector<3x4xi1>
  %12 = vector.insert %6, %11 [1] : vector<4xi1> into vector<3x4xi1>
  %13 = ub.poison : vector<3x4xi16>
  %14 = vector.insert %arg5, %13 [2] : vector<4xi16> into vector<3x4xi16>
  %15 = vector.insert %arg6, %14 [0] : vector<4xi16> into vector<3x4xi16>
  %16 = vector.insert %cst_1, %15 [1] : vector<4xi16> into vector<3x4xi16>
  %17 = vector.gather %arg3[%c0, %c1] [%8], %12, %16 : memref<1x7xi16>, vector<3x4xi32>, vector<3x4xi1>, vector<3x4xi16> into vector<3x4xi16>
  %18 = vector.insert %7, %17 [1] : vector<4xi16> into vector<3x4xi16>
  %19 = vector.transfer_read %arg7[%c0], %arg8 : memref<3xf32>, vector<3xf32>
  vector.transfer_write %19, %arg7[%c0] : vector<3xf32>, memref<3xf32>
  vector.transfer_write %19, %arg7[%c0] {in_bounds = [true]} : vector<3xf32>, memref<3xf32>
  %20 = vector.transfer_read %arg7[%c0], %arg9 {in_bounds = [true]} : memref<3xf32>, vector<3xf32>
  %21 = vector.transfer_read %arg10[%c0], %arg11 {in_bounds = [true]} : memref<3xf32>, vector<3xf32>
  vector.transfer_write %21, %arg10[%c0] {in_bounds = [true]} : vector<3xf32>, memref<3xf32>
  return %6, %12, %18, %20 : vector<4xi1>, vector<3x4xi1>, vector<3x4xi16>, vector<3xf32>
}
