#map = affine_map<(d0) -> ((d0 - (d0 - 2)) ceildiv 5)>
#map1 = affine_map<(d0)[s0] -> (((d0 - (d0 - 4)) floordiv 3) mod s0)>
memref.global "private" constant @table0 : memref<7x6xi32> = dense<[[31, 28, 7, 13, 17, 20], [16, 21, 34, 19, 22, 30], [29, 25, 38, 1, -3, 4], [5, 32, 24, -2, 8, 2], [35, 0, 6, 33, -1, 3], [26, 18, 14, 23, 36, 27], [9, 37, 11, 10, 15, 12]]>
func.func @compute(%arg0: i32, %arg1: memref<9xi32>, %arg2: index) {
  %c2_i32 = arith.constant 2 : i32
  %c-35_i32 = arith.constant -35 : i32
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %c5_i32 = arith.constant 5 : i32
  %0 = arith.cmpi uge, %arg0, %c2_i32 : i32
  %1 = scf.if %0 -> (i32) {
    scf.yield %c-35_i32 : i32
  } else {
    scf.yield %arg0 : i32
  }
  %2 = memref.get_global @table0 : memref<7x6xi32>
  scf.for %arg3 = %c0 to %c3 step %c1 {
    %3 = affine.apply #map(%arg3)
    %4 = memref.load %arg1[%3] : memref<9xi32>
    %5 = arith.addi %4, %c5_i32 : i32
    %6 = affine.apply #map(%arg3)
    memref.store %5, %arg1[%6] : memref<9xi32>
    %7 = affine.apply #map1(%arg3)[%arg2]
    %8 = vector.load %2[%c3, %7] : memref<7x6xi32>, vector<1xi32>
    %9 = vector.extract %8[0] : i32 from vector<1xi32>
    %10 = arith.addi %9, %1 : i32
    memref.store %10, %arg1[%arg3] : memref<9xi32>
  }
  return
}
