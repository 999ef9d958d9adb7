#map = affine_map<()[s0] -> (5, s0)>
#map1 = affine_map<(d0) -> (d0 floordiv 2)>
#map2 = affine_map<()[s0] -> (s0 - (s0 - 1) - (s0 - (s0 - 1) + 5))>
#map3 = affine_map<()[s0] -> (s0 - (s0 - 1))>
func.func @compute(%arg0: index, %arg1: i8, %arg2: memref<4x7xi8>, %arg3: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = scf.for %arg4 = %c0 to %arg0 step %c2 iter_args(%arg5 = %arg1) -> (i8) {
    affine.for %arg6 = 0 to 2 {
      affine.for %arg7 = 0 to min #map()[%arg0] step 2 {
        %3 = memref.atomic_rmw addi %arg5, %arg2[%arg6, %arg7] : (i8, memref<4x7xi8>) -> i8
        %4 = affine.load %arg2[%arg6, %arg7] : memref<4x7xi8>
        %5 = arith.subi %3, %4 : i8
        affine.store %5, %arg2[%arg6, %arg7] : memref<4x7xi8>
      }
    }
    %1 = affine.apply #map1(%arg4)
    %2 = memref.load %arg2[%c2, %1] : memref<4x7xi8>
    scf.yield %2 : i8
  }
  affine.for %arg4 = 0 to %arg0 step 3 {
    affine.for %arg5 = 0 to %arg3 step 3 {
      %1 = affine.apply #map2()[%arg3]
      %2 = affine.apply #map3()[%1]
      %3 = affine.load %arg2[0, %arg5 mod 7] : memref<4x7xi8>
      %4 = arith.index_cast %2 : index to i8
      %5 = arith.xori %4, %3 : i8
      affine.store %5, %arg2[0, %arg5 mod 7] : memref<4x7xi8>
    }
  }
  return %0 : i8
}
