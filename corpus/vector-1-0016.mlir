func.func @compute(%arg0: vector<3x1xi16>, %arg1: memref<3x9x4xi16>, %arg2: index) -> (vector<3xi16>, vector<2xi1>, vector<3x1xi16>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = vector.transpose %arg0, [1, 0] : vector<3x1xi16> to vector<1x3xi16>
  %1:3 = vector.to_elements %0 : vector<1x3xi16>
  %2 = vector.from_elements %1#0, %1#1, %1#2 : vector<3xi16>
  %3 = vector.step : vector<2xindex>
  %4 = arith.index_cast %3 : vector<2xindex> to vector<2xi16>
  %subview = memref.subview %arg1[0, 0, 1] [1, 4, 3] [1, 2, 1] : memref<3x9x4xi16> to memref<4x3xi16, strided<[8, 1], offset: 1>>
  %cast = memref.cast %subview : memref<4x3xi16, strided<[8, 1], offset: 1>> to memref<4x?xi16, strided<[8, 1], offset: 1>>
  %5 = vector.create_mask %arg2 : vector<2xi1>
  vector.compressstore %cast[%c2, %c0], %5, %4 : memref<4x?xi16, strided<[8, 1], offset: 1>>, vector<2xi1>, vector<2xi16>
  %6 = vector.transpose %0, [1, 0] : vector<1x3xi16> to vector<3x1xi16>
  return %2, %5, %6 : vector<3xi16>, vector<2xi1>, vector<3x1xi16>
}
