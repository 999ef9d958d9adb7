#map = affine_map<(d0, d1) -> (d1, d0)>
func.func @compute(%arg0: memref<2x4x1x1xf32>, %arg1: vector<1x1xi1>, %arg2: f32, %arg3: memref<1x1xf32>, %arg4: vector<1x1xi1>, %arg5: f32, %arg6: memref<3x1x4xf32>, %arg7: vector<1x1xi1>, %arg8: f32, %arg9: memref<3x1x4xf32>, %arg10: vector<1x1xi1>, %arg11: memref<2x2xf32>, %arg12: f32, %arg13: memref<1x1xf32>, %arg14: memref<2x2xf32>) -> (vector<1xf32>, vector<1x1xf32>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %cst = arith.constant -31.4975071 : f32
  %cst_0 = arith.constant dense<0x7F800000> : vector<1xf32>
  %0 = vector.transfer_read %arg0[%c1, %c0, %c0, %c0], %arg2, %arg1 {in_bounds = [true, false]} : memref<2x4x1x1xf32>, vector<1x1xf32>
  vector.transfer_write %0, %arg0[%c1, %c0, %c0, %c0] {in_bounds = [true, false]} : vector<1x1xf32>, memref<2x4x1x1xf32>
  %alloca = memref.alloca() {alignment = 64 : i64} : memref<1x1xf32>
  memref.copy %arg3, %alloca : memref<1x1xf32> to memref<1x1xf32>
  %1 = vector.transfer_read %alloca[%c0, %c0], %cst, %arg1 {in_bounds = [true, true], permutation_map = #map} : memref<1x1xf32>, vector<1x1xf32>
  %2 = arith.mulf %0, %1 : vector<1x1xf32>
  %3 = vector.multi_reduction <add>, %2, %cst_0 [1] : vector<1x1xf32> to vector<1xf32>
  %4 = vector.transfer_read %alloca[%c0, %c0], %arg5, %arg4 {in_bounds = [true, true]} : memref<1x1xf32>, vector<1x1xf32>
  vector.transfer_write %4, %alloca[%c0, %c0], %arg1 {in_bounds = [true, true]} : vector<1x1xf32>, memref<1x1xf32>
  %5 = vector.transfer_read %arg6[%c0, %c0, %c1], %arg8, %arg7 {in_bounds = [true, true]} : memref<3x1x4xf32>, vector<1x1xf32>
  vector.transfer_write %5, %arg9[%c0, %c0, %c1], %arg10 {in_bounds = [true, true]} : vector<1x1xf32>, memref<3x1x4xf32>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2x2xf32>
  memref.copy %arg11, %alloc : memref<2x2xf32> to memref<2x2xf32>
  %6 = vector.transfer_read %alloc[%c1, %c0], %arg12, %arg4 {in_bounds = [true, true]} : memref<2x2xf32>, vector<1x1xf32>
  memref.copy %alloca, %arg13 : memref<1x1xf32> to memref<1x1xf32>
  memref.copy %alloc, %arg14 : memref<2x2xf32> to memref<2x2xf32>
  memref.dealloc %alloc : memref<2x2xf32>
  return %3, %6 : vector<1xf32>, vector<1x1xf32>
}
