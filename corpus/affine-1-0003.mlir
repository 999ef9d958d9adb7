#map = affine_map<()[s0] -> ((s0 - (s0 - 3)) * 2)>
func.func @compute(%arg0: i1, %arg1: i64, %arg2: memref<11xi64>, %arg3: index, %arg4: memref<7x7xi64>, %arg5: i64, %arg6: i64) -> (i64, i64) {
  %c1_i64 = arith.constant 1 : i64
  %0 = arith.andi %arg1, %c1_i64 : i64
  %1:2 = scf.if %arg0 -> (i64, i64) {
    affine.for %arg7 = 0 to 5 step 2 {
      %2 = affine.load %arg2[%arg7] : memref<11xi64>
      %3 = affine.load %arg2[0] : memref<11xi64>
      %4 = arith.addi %2, %3 : i64
      affine.store %4, %arg2[-%arg7 + 4] : memref<11xi64>
      affine.for %arg8 = 0 to 5 step 2 {
        %5 = memref.load %arg4[%arg7, %arg8] : memref<7x7xi64>
        %6 = arith.shli %5, %c1_i64 : i64
        affine.store %6, %arg2[%arg8 + symbol(%arg3) mod 3] : memref<11xi64>
        %7 = affine.load %arg4[%arg8 mod 4, %arg8] : memref<7x7xi64>
        %8 = arith.addi %7, %3 : i64
        affine.store %8, %arg2[0] : memref<11xi64>
      }
    }
    scf.yield %0, %arg5 : i64, i64
  } else {
    %2 = affine.apply #map()[%arg3]
    %3 = arith.index_cast %2 : index to i64
    scf.yield %3, %arg6 : i64, i64
  }
  return %1#0, %1#1 : i64, i64
}
