memref.global "private" constant @table0 : memref<11xi32> = dense<[-3, 6, -4, 1, -2, -1, 0, 4, 3, 5, 2]>
func.func @compute(%arg0: f64, %arg1: f64, %arg2: memref<10xi32>) -> (i32, f64, i32) {
  %cst = arith.constant 1.000000e+00 : f64
  %0 = memref.get_global @table0 : memref<11xi32>
  %1 = affine.load %0[3] : memref<11xi32>
  %2 = arith.cmpf one, %arg0, %arg1 : f64
  %3 = arith.select %2, %arg0, %arg1 : f64
  %4 = arith.mulf %cst, %3 : f64
  %5 = affine.load %arg2[0] : memref<10xi32>
  return %1, %4, %5 : i32, f64, i32
}
