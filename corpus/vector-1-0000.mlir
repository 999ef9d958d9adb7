memref.global "private" @cells : memref<1x6xi8> = dense<[[38, 27, -46, 37, -23, 46]]>
func.func @compute(%arg0: vector<4x2xi32>, %arg1: vector<4x2xi8>, %arg2: vector<4x2xi8>, %arg3: memref<1x6xi8>) -> vector<2x3x4x2xi8> {
  %c0 = arith.constant 0 : index
  %cst = arith.constant dense<4> : vector<4x2xi32>
  %cst_0 = arith.constant dense<true> : vector<4x2xi1>
  %c5 = arith.constant 5 : index
  %0 = memref.get_global @cells : memref<1x6xi8>
  %1 = arith.remui %arg0, %cst : vector<4x2xi32>
  %2 = vector.create_mask %c5, %c0 : vector<4x2xi1>
  %3 = vector.mask %2 { vector.gather %0[%c0, %c0] [%1], %cst_0, %arg1 : memref<1x6xi8>, vector<4x2xi32>, vector<4x2xi1>, vector<4x2xi8> into vector<4x2xi8> } : vector<4x2xi1> -> vector<4x2xi8>
  %4 = arith.select %2, %3, %arg2 : vector<4x2xi1>, vector<4x2xi8>
  %5 = vector.shape_cast %4 : vector<4x2xi8> to vector<1x4x2xi8>
  %6 = vector.broadcast %5 : vector<1x4x2xi8> to vector<2x3x4x2xi8>
  memref.copy %0, %arg3 : memref<1x6xi8> to memref<1x6xi8>
  return %6 : vector<2x3x4x2xi8>
}
