func.func @compute(%arg0: vector<8x16xi32>) -> vector<16x8xf32> {
  %0 = vector.transpose %arg0, [0, 1] : vector<8x16xi32> to vector<8x16xi32>
  %1 = vector.bitcast %0 : vector<8x16xi32> to vector<8x16xf32>
  %2 = vector.transpose %1, [1, 0] : vector<8x16xf32> to vector<16x8xf32>
  return %2 : vector<16x8xf32>
}
