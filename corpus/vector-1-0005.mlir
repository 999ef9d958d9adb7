memref.global "private" @cells : memref<3x2xi32> = dense<[[36, 7], [-24, 1], [-41, 39]]>
func.func @compute(%arg0: index, %arg1: memref<7x4xi8>, %arg2: index, %arg3: i8, %arg4: i8, %arg5: memref<3x2xi32>, %arg6: memref<7x4xi8>) -> (tensor<3x2xi32>, vector<15xi8>, vector<15xi8>) {
  %c0 = arith.constant 0 : index
  %cst = arith.constant dense<[[-11, 13], [26, 4], [32, -45]]> : tensor<3x2xi32>
  %c3 = arith.constant 3 : index
  %c29_i32 = arith.constant 29 : i32
  %c1 = arith.constant 1 : index
  %cst_0 = arith.constant dense<[-9, -20, -7, -19, -7, -48, -48, 37, -20, 20, -23, 3, -45, 33, 8]> : tensor<15xi8>
  %0 = memref.get_global @cells : memref<3x2xi32>
  %1 = arith.minui %arg0, %c3 : index
  %2 = vector.transfer_read %cst[%1, %c0], %c29_i32 {in_bounds = [false, true]} : tensor<3x2xi32>, vector<3x2xi32>
  %3 = vector.transfer_write %2, %cst[%1, %c0] {in_bounds = [false, true]} : vector<3x2xi32>, tensor<3x2xi32>
  %alloca = memref.alloca() {alignment = 64 : i64} : memref<7x4xi8>
  memref.copy %arg1, %alloca : memref<7x4xi8> to memref<7x4xi8>
  %4 = vector.transfer_read %alloca[%c1, %arg2], %arg3 : memref<7x4xi8>, vector<5x3xi8>
  %5 = vector.transpose %4, [1, 0] : vector<5x3xi8> to vector<3x5xi8>
  %6 = vector.transpose %5, [1, 0] : vector<3x5xi8> to vector<5x3xi8>
  %7 = vector.shape_cast %6 : vector<5x3xi8> to vector<15xi8>
  %8 = vector.transfer_read %cst_0[%c0], %arg4 {in_bounds = [true]} : tensor<15xi8>, vector<15xi8>
  memref.copy %0, %arg5 : memref<3x2xi32> to memref<3x2xi32>
  memref.copy %alloca, %arg6 : memref<7x4xi8> to memref<7x4xi8>
  return %3, %7, %8 : tensor<3x2xi32>, vector<15xi8>, vector<15xi8>
}
