func.func @compute(%arg0: vector<1xi32>, %arg1: vector<16xi32>, %arg2: i32, %arg3: vector<1x1xi32>) -> (vector<1x16xi32>, vector<1x1xi32>, vector<1x1xi32>) {
  %c38_i32 = arith.constant 38 : i32
  %cst = arith.constant dense<2> : vector<1xi32>
  %cst_0 = arith.constant dense<17> : vector<1x1x1xi32>
  %cst_1 = arith.constant dense<2> : vector<1x1x1xi32>
  %c-9_i32 = arith.constant -9 : i32
  %0 = vector.broadcast %arg0 : vector<1xi32> to vector<1xi32>
  %1 = vector.outerproduct %0, %arg1 : vector<1xi32>, vector<16xi32>
  %2 = vector.broadcast %c38_i32 : i32 to vector<1xi32>
  %3 = vector.outerproduct %2, %cst : vector<1xi32>, vector<1xi32>
  %4 = vector.insert %3, %cst_0 [0] : vector<1x1xi32> into vector<1x1x1xi32>
  %5 = vector.broadcast %cst_1 : vector<1x1x1xi32> to vector<1x1x1xi32>
  %6 = vector.insert_strided_slice %5, %4 {offsets = [0, 0, 0], strides = [1, 1, 1]} : vector<1x1x1xi32> into vector<1x1x1xi32>
  %7 = vector.extract %6[0] : vector<1x1xi32> from vector<1x1x1xi32>
  %8 = vector.broadcast %arg2 : i32 to vector<1xi32>
  %9 = vector.broadcast %c-9_i32 : i32 to vector<1xi32>
  %10 = vector.outerproduct %8, %9, %arg3 {kind = #vector.kind<add>} : vector<1xi32>, vector<1xi32>
  return %1, %7, %10 : vector<1x16xi32>, vector<1x1xi32>, vector<1x1xi32>
}
