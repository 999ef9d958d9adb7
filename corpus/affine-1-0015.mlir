func.func @compute(%arg0: memref<5x7xf32>, %arg1: f32, %arg2: memref<11xf32>) -> f32 {
  %cst = arith.constant 3.000000e+00 : f32
  affine.for %arg3 = 0 to 2 {
    %1 = affine.load %arg0[3, %arg3] : memref<5x7xf32>
    %2 = arith.addf %1, %arg1 : f32
    affine.store %2, %arg0[3, %arg3] : memref<5x7xf32>
  }
  affine.for %arg3 = 0 to 2 {
    %1 = affine.load %arg0[2, %arg3] : memref<5x7xf32>
    %2 = arith.addf %1, %arg1 : f32
    affine.store %2, %arg2[%arg3] : memref<11xf32>
  }
  %0 = affine.for %arg3 = 0 to 3 iter_args(%arg4 = %cst) -> (f32) {
    %1 = affine.for %arg5 = 0 to 4 iter_args(%arg6 = %arg4) -> (f32) {
      %2 = affine.for %arg7 = 0 to 3 iter_args(%arg8 = %arg6) -> (f32) {
        %3 = memref.load %arg2[%arg7] : memref<11xf32>
        affine.yield %3 : f32
      }
      affine.yield %2 : f32
    }
    affine.yield %1 : f32
  }
  return %0 : f32
}
