#map = affine_map<()[s0, s1] -> (s0 floordiv s1)>
func.func @compute(%arg0: f32, %arg1: i1, %arg2: index, %arg3: index, %arg4: memref<7x6xf32>, %arg5: f32, %arg6: memref<11xf32>) -> (i1, index, f32) {
  %cst = arith.constant -1.280000e+02 : f32
  %cst_0 = arith.constant 1.270000e+02 : f32
  %c1 = arith.constant 1 : index
  %cst_1 = complex.constant [1.000000e+00 : f32, 1.000000e+00 : f32] : complex<f32>
  %0 = complex.create %arg0, %arg0 : complex<f32>
  %1 = complex.add %cst_1, %0 : complex<f32>
  %2 = complex.conj %1 : complex<f32>
  %3 = complex.conj %2 : complex<f32>
  %4 = complex.re %3 : complex<f32>
  %5 = complex.im %3 : complex<f32>
  %6 = arith.cmpf ord, %4, %5 : f32
  %7 = arith.andi %6, %arg1 : i1
  %8 = arith.maxnumf %arg0, %cst : f32
  %9 = arith.minnumf %8, %cst_0 : f32
  %10 = arith.fptosi %9 : f32 to i32
  %11 = arith.sitofp %10 : i32 to f32
  %12 = affine.apply #map()[%arg2, %arg3]
  %13 = arith.cmpf false, %11, %arg0 : f32
  %14 = scf.if %13 -> (f32) {
    %15 = affine.load %arg4[4, 0] : memref<7x6xf32>
    %16 = arith.addf %15, %11 : f32
    affine.store %16, %arg4[3, 5] : memref<7x6xf32>
    scf.yield %arg5 : f32
  } else {
    %15 = vector.load %arg6[%c1] : memref<11xf32>, vector<1xf32>
    %16 = vector.extract %15[0] : f32 from vector<1xf32>
    %17 = affine.load %arg4[0, 0] : memref<7x6xf32>
    %18 = arith.subf %16, %17 : f32
    affine.store %18, %arg6[1] : memref<11xf32>
    scf.yield %arg5 : f32
  }
  return %7, %12, %14 : i1, index, f32
}
