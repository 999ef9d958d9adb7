#map = affine_map<(d0) -> (d0 + 2)>
func.func @compute(%arg0: f32, %arg1: memref<6x5xf32>) {
  %cst = arith.constant 1.250000e+00 : f32
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c-1 = arith.constant -1 : index
  %0 = arith.cmpf olt, %arg0, %cst : f32
  %subview = memref.subview %arg1[2, 0] [2, 5] [2, 1] : memref<6x5xf32> to memref<2x5xf32, strided<[10, 1], offset: 10>>
  scf.if %0 {
    scf.for %arg2 = %c0 to %c2 step %c1 {
      scf.for %arg3 = %c0 to %c3 step %c1 {
        %1 = affine.apply #map(%arg3)
        %2 = memref.load %subview[%arg2, %1] : memref<2x5xf32, strided<[10, 1], offset: 10>>
        %3 = arith.addi %arg2, %c2 : index
        %4 = arith.muli %arg3, %c-1 : index
        %5 = arith.addi %4, %c2 : index
        %6 = memref.load %arg1[%3, %5] : memref<6x5xf32>
        %7 = arith.subf %2, %6 : f32
        %8 = arith.addi %arg3, %c2 : index
        memref.store %7, %subview[%arg2, %8] : memref<2x5xf32, strided<[10, 1], offset: 10>>
      }
    }
  } else {
    %1 = arith.sitofp %0 : i1 to f32
    %2 = arith.addf %arg0, %1 : f32
    %3 = affine.load %arg1[1, 3] : memref<6x5xf32>
    %4 = arith.subf %2, %3 : f32
    affine.store %4, %arg1[1, 3] : memref<6x5xf32>
  }
  return
}
