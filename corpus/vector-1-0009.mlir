func.func @compute(%arg0: memref<1x3xi32>, %arg1: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0, %c0], %arg1 {in_bounds = [true]} : memref<1x3xi32>, vector<2xi32>
  %1 = vector.extract %0[%c0] : i32 from vector<2xi32>
  return %1 : i32
}
