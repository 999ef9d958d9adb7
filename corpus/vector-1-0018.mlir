func.func @compute(%arg0: index, %arg1: memref<5xf64>, %arg2: vector<2x2xi32>, %arg3: index, %arg4: vector<2x2xf64>, %arg5: f64, %arg6: f64, %arg7: index, %arg8: memref<5xf64>) -> (f64, i1) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %cst = arith.constant dense<2> : vector<2x2xi32>
  %c0 = arith.constant 0 : index
  %cst_0 = arith.constant 2.000000e+00 : f64
  %c4 = arith.constant 4 : index
  %0 = arith.minui %arg0, %c1 : index
  %alloca = memref.alloca() {alignment = 64 : i64} : memref<5xf64>
  memref.copy %arg1, %alloca : memref<5xf64> to memref<5xf64>
  %subview = memref.subview %alloca[%0] [4] [1] : memref<5xf64> to memref<4xf64, strided<[1], offset: ?>>
  %1 = arith.remui %arg0, %c3 : index
  %2 = arith.remui %arg2, %cst : vector<2x2xi32>
  %3 = vector.create_mask %arg3, %c0 : vector<2x2xi1>
  %4 = vector.gather %subview[%1] [%2], %3, %arg4 : memref<4xf64, strided<[1], offset: ?>>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xf64> into vector<2x2xf64>
  %5 = vector.transpose %4, [0, 1] : vector<2x2xf64> to vector<2x2xf64>
  %6 = vector.shape_cast %5 : vector<2x2xf64> to vector<4xf64>
  %7 = vector.from_elements %arg5, %cst_0, %cst_0, %arg5 : vector<4xf64>
  %8 = arith.mulf %6, %7 : vector<4xf64>
  %9 = vector.constant_mask [4] : vector<4xi1>
  %10 = vector.mask %9 { vector.multi_reduction <mul>, %8, %arg6 [0] : vector<4xf64> to f64 } : vector<4xi1> -> f64
  %11 = vector.constant_mask [4] : vector<4xi1>
  %12 = vector.insert_strided_slice %11, %9 {offsets = [0], strides = [1]} : vector<4xi1> into vector<4xi1>
  %13 = arith.remui %arg7, %c4 : index
  %14 = vector.extract %12[%13] : i1 from vector<4xi1>
  memref.copy %alloca, %arg8 : memref<5xf64> to memref<5xf64>
  return %10, %14 : f64, i1
}
