func.func @compute(%arg0: memref<1x3x2x4xi64>, %arg1: i64, %arg2: vector<2x2xi64>, %arg3: vector<2x2xi64>, %arg4: memref<2x1xi64>, %arg5: memref<1x2x2x2xi64>, %arg6: vector<2x1xi64>, %arg7: vector<2xi64>) -> (vector<12xi64>, vector<2x1xi64>, vector<2x2xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c-2232094301855094722_i64 = arith.constant -2232094301855094722 : i64
  %c16_i64 = arith.constant 16 : i64
  %0 = vector.transfer_read %arg0[%c0, %c1, %c0, %c0], %arg1 {in_bounds = [true, true]} : memref<1x3x2x4xi64>, vector<2x2xi64>
  %1:4 = vector.to_elements %0 : vector<2x2xi64>
  %2:4 = vector.to_elements %arg2 : vector<2x2xi64>
  %3:4 = vector.to_elements %arg3 : vector<2x2xi64>
  %4 = vector.from_elements %1#0, %1#1, %1#2, %1#3, %2#0, %2#1, %2#2, %2#3, %3#0, %3#1, %3#2, %3#3 : vector<12xi64>
  %cast = memref.cast %arg4 : memref<2x1xi64> to memref<?x?xi64>
  %5 = vector.transfer_read %cast[%c0, %c0], %c-2232094301855094722_i64 {in_bounds = [true, true]} : memref<?x?xi64>, vector<2x1xi64>
  %6 = vector.transfer_read %arg5[%c0, %c0, %c0, %c0], %c16_i64 : memref<1x2x2x2xi64>, vector<2x1xi64>
  %7 = vector.interleave %5, %arg6 : vector<2x1xi64> -> vector<2x2xi64>
  %8 = vector.insert_strided_slice %arg7, %7 {offsets = [0, 0], strides = [1]} : vector<2xi64> into vector<2x2xi64>
  return %4, %6, %8 : vector<12xi64>, vector<2x1xi64>, vector<2x2xi64>
}
