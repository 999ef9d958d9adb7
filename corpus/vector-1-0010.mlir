#map = affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @compute(%arg0: vector<3x4xi16>, %arg1: vector<5x4xi16>, %arg2: memref<2x5x7xi16>, %arg3: vector<5x4xi16>, %arg4: vector<3x4xi16>, %arg5: memref<2x5x7xi16>) -> (i16, vector<5x4xi16>, i16) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.extract %arg0[2, 2] : i16 from vector<3x4xi16>
  %alloca = memref.alloca() {alignment = 64 : i64} : memref<2x5x7xi16>
  memref.copy %arg2, %alloca : memref<2x5x7xi16> to memref<2x5x7xi16>
  %1 = scf.for %arg6 = %c0 to %c0 step %c1 iter_args(%arg7 = %arg1) -> (vector<5x4xi16>) {
    vector.transfer_write %arg7, %alloca[%c0, %c0, %c0] {in_bounds = [true, true], permutation_map = #map} : vector<5x4xi16>, memref<2x5x7xi16>
    %3 = arith.minui %arg7, %arg3 : vector<5x4xi16>
    scf.yield %3 : vector<5x4xi16>
  }
  %2 = vector.extract %arg4[0, 2] : i16 from vector<3x4xi16>
  memref.copy %alloca, %arg5 : memref<2x5x7xi16> to memref<2x5x7xi16>
  return %0, %1, %2 : i16, vector<5x4xi16>, i16
}
