func.func @compute(%arg0: vector<4xi64>, %arg1: memref<9xi64>, %arg2: i64, %arg3: tensor<2xi8>, %arg4: vector<1xi32>, %arg5: vector<1xi8>, %arg6: tensor<2x4x1xi8>, %arg7: i8) -> (vector<4xi1>, vector<4x4xi1>, vector<4xi64>, i64, vector<4xi8>, i8, vector<4xi8>) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %cst_0 = arith.constant dense<2> : vector<1xi32>
  %c3 = arith.constant 3 : index
  %c27_i8 = arith.constant 27 : i8
  %0 = arith.divui %c4, %c4 : index
  %1 = vector.create_mask %0 : vector<4xi1>
  %cast = memref.cast %arg1 : memref<9xi64> to memref<?xi64>
  %2 = vector.broadcast %true : i1 to vector<4xi1>
  vector.scatter %cast[%c1] [%cst], %1, %arg0 : memref<?xi64>, vector<4xi32>, vector<4xi1>, vector<4xi64>
  %3 = vector.broadcast %2 : vector<4xi1> to vector<4x4xi1>
  %4 = vector.mask %2, %arg0 { vector.yield %arg0 : vector<4xi64> } : vector<4xi1> -> vector<4xi64>
  %5 = vector.multi_reduction <and>, %4, %arg2 [0] : vector<4xi64> to i64
  %6 = arith.remui %arg4, %cst_0 : vector<1xi32>
  %7 = vector.create_mask %c1 : vector<1xi1>
  %8 = vector.gather %arg3[%c0] [%6], %7, %arg5 : tensor<2xi8>, vector<1xi32>, vector<1xi1>, vector<1xi8> into vector<1xi8>
  %9 = vector.bitcast %8 : vector<1xi8> to vector<4xi2>
  %10 = arith.extui %9 : vector<4xi2> to vector<4xi8>
  %11 = vector.transfer_read %arg6[%c0, %c3, %c0], %c27_i8 {in_bounds = [true]} : tensor<2x4x1xi8>, vector<1xi8>
  %12 = vector.multi_reduction <maxui>, %11, %arg7 [0] : vector<1xi8> to i8
  %13 = vector.extract %10[] : vector<4xi8> from vector<4xi8>
  return %2, %3, %4, %5, %10, %12, %13 : vector<4xi1>, vector<4x4xi1>, vector<4xi64>, i64, vector<4xi8>, i8, vector<4xi8>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(lower-vector-mask))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "30868775"
    }
  }
#-}
