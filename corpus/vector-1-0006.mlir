memref.global "private" @cells : memref<8xi8> = dense<[-18, -26, 15, -8, -6, 50, -34, -42]>
func.func @compute(%arg0: vector<8x3xi1>, %arg1: memref<8xi8>, %arg2: i8, %arg3: memref<17xi64>, %arg4: i64, %arg5: memref<2x3x16xi64>, %arg6: index, %arg7: i64, %arg8: memref<8xi8>) -> (vector<3x8xi1>, vector<32xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = vector.transpose %arg0, [1, 0] : vector<8x3xi1> to vector<3x8xi1>
  %1 = memref.get_global @cells : memref<8xi8>
  %2 = vector.transfer_read %1[%c0], %arg2 : memref<8xi8>, vector<8xi8>
  vector.transfer_write %2, %arg1[%c0] : vector<8xi8>, memref<8xi8>
  %3 = vector.transfer_read %arg3[%c1], %arg4 {in_bounds = [true]} : memref<17xi64>, vector<16xi64>
  %4 = vector.broadcast %3 : vector<16xi64> to vector<16xi64>
  %5 = arith.remui %arg6, %c2 : index
  %6 = vector.transfer_read %arg5[%5, %c0, %c0], %arg7 {in_bounds = [true]} : memref<2x3x16xi64>, vector<16xi64>
  %7 = vector.interleave %4, %6 : vector<16xi64> -> vector<32xi64>
  memref.copy %1, %arg8 : memref<8xi8> to memref<8xi8>
  return %0, %7 : vector<3x8xi1>, vector<32xi64>
}
