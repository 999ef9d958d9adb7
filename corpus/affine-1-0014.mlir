#map = affine_map<(d0) -> (d0 + 2)>
func.func @compute(%arg0: memref<11xf32>, %arg1: memref<9xf32>, %arg2: index, %arg3: memref<10xf32>) -> (index, f32) {
  %alloc = memref.alloc() : memref<3xf32>
  affine.for %arg4 = 0 to 3 {
    %1 = affine.load %arg0[%arg4 + 1] : memref<11xf32>
    %cst_0 = arith.constant 9.000000e+00 : f32
    %2 = arith.addf %1, %cst_0 : f32
    affine.store %2, %alloc[%arg4] : memref<3xf32>
  }
  affine.for %arg4 = 0 to 3 {
    %1 = affine.load %alloc[%arg4] : memref<3xf32>
    %cst_0 = arith.constant 5.000000e+00 : f32
    %2 = arith.addf %1, %cst_0 : f32
    affine.store %2, %arg1[%arg4] : memref<9xf32>
  }
  %cst = arith.constant 1.000000e+00 : f32
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %0:2 = scf.for %arg4 = %c0 to %c2 step %c1 iter_args(%arg5 = %arg2, %arg6 = %cst) -> (index, f32) {
    %c0_0 = arith.constant 0 : index
    %1 = arith.addi %arg4, %c0_0 : index
    %2 = affine.apply #map(%1)
    %3 = vector.load %arg1[%2] : memref<9xf32>, vector<2xf32>
    vector.store %3, %arg3[%1] : memref<10xf32>, vector<2xf32>
    %c3 = arith.constant 3 : index
    %4 = arith.muli %arg5, %c3 : index
    %5 = arith.addi %4, %arg2 : index
    %c3_1 = arith.constant 3 : index
    %6 = arith.muli %1, %c3_1 : index
    %7 = memref.load %arg1[%6] : memref<9xf32>
    %8 = arith.minimumf %arg6, %7 : f32
    scf.yield %5, %8 : index, f32
  }
  return %0#0, %0#1 : index, f32
}
