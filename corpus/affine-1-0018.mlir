func.func @compute(%arg0: f32, %arg1: f32) -> f32 {
  %cst = arith.constant -9.250000e+00 : f32
  %0 = arith.cmpf oge, %arg0, %cst : f32
  %1 = arith.uitofp %0 : i1 to f32
  %2 = arith.minnumf %arg1, %1 : f32
  return %2 : f32
}
