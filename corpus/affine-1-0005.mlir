#map = affine_map<(d0)[s0] -> (d0 floordiv s0)>
func.func @compute(%arg0: memref<6x8xi32>, %arg1: i32, %arg2: memref<8x6xi32>, %arg3: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  scf.forall (%arg4) in (6) {
    %0 = scf.for %arg5 = %c0 to %c4 step %c2 iter_args(%arg6 = %arg1) -> (i32) {
      %5 = vector.load %arg2[%arg4, %arg5] : memref<8x6xi32>, vector<4xi32>
      %6 = vector.reduction <add>, %5 : vector<4xi32> into i32
      %7 = arith.ori %arg6, %6 : i32
      scf.yield %7 : i32
    }
    %1 = affine.apply #map(%arg4)[%arg3]
    %2 = memref.load %arg0[%arg4, %1] : memref<6x8xi32>
    %3 = arith.subi %0, %2 : i32
    %4 = affine.apply #map(%arg4)[%arg3]
    memref.store %3, %arg0[%arg4, %4] : memref<6x8xi32>
  }
  return
}
