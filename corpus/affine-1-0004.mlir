func.func @compute(%arg0: i32, %arg1: memref<9xi32>, %arg2: memref<6x5xi32>) {
  %c5 = arith.constant 5 : index
  %c1 = arith.constant 1 : index
  %c2_i32 = arith.constant 2 : i32
  %c2 = arith.constant 2 : index
  %0 = vector.broadcast %arg0 : i32 to vector<2xi32>
  %1 = vector.broadcast %arg0 : i32 to vector<2xi32>
  %2 = math.cttz %1 : vector<2xi32>
  %3 = arith.addi %0, %2 : vector<2xi32>
  vector.transfer_write %3, %arg1[%c5] : vector<2xi32>, memref<9xi32>
  %4 = vector.transfer_read %arg1[%c1], %c2_i32 {in_bounds = [true]} : memref<9xi32>, vector<2xi32>
  %5 = vector.shape_cast %4 : vector<2xi32> to vector<1x2xi32>
  vector.transfer_write %5, %arg2[%c1, %c2] : vector<1x2xi32>, memref<6x5xi32>
  return
}
