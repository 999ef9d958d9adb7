func.func @compute(%arg0: tensor<2x6xi32>, %arg1: i32, %arg2: memref<1x2xi32>, %arg3: index, %arg4: memref<2xi32>, %arg5: index, %arg6: vector<2xi32>, %arg7: vector<2xi1>) -> (vector<3xf32>, vector<3xi1>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c3_i32 = arith.constant 3 : i32
  %cst = arith.constant dense<[25, -32]> : vector<2xi32>
  %cst_0 = arith.constant dense<[1, 0]> : vector<2xi8>
  %0 = vector.transfer_read %arg0[%c1, %c0], %arg1 {in_bounds = [true, true]} : tensor<2x6xi32>, vector<1x3xi32>
  %1 = vector.shape_cast %0 : vector<1x3xi32> to vector<3xi32>
  %2 = arith.sitofp %1 : vector<3xi32> to vector<3xf32>
  %3 = arith.minui %arg3, %c1 : index
  %4 = vector.create_mask %arg3 : vector<1xi1>
  %5 = vector.transfer_read %arg2[%c0, %3], %c3_i32, %4 {in_bounds = [true]} : memref<1x2xi32>, vector<1xi32>
  %6 = vector.broadcast %5 : vector<1xi32> to vector<1x2xi32>
  %7 = vector.transpose %6, [1, 0] : vector<1x2xi32> to vector<2x1xi32>
  %8 = vector.shape_cast %7 : vector<2x1xi32> to vector<2xi32>
  %9 = vector.create_mask %arg5 : vector<2xi1>
  %10 = vector.gather %arg4[%c0] [%cst_0], %9, %arg6 : memref<2xi32>, vector<2xi8>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %11 = arith.cmpi slt, %cst, %10 : vector<2xi32>
  vector.compressstore %arg2[%c0, %c0], %11, %8 : memref<1x2xi32>, vector<2xi1>, vector<2xi32>
  %12 = vector.shuffle %9, %arg7 [1, 0, 2] : vector<2xi1>, vector<2xi1>
  return %2, %12 : vector<3xf32>, vector<3xi1>
}
