func.func @compute() -> f64 {
  %cst = arith.constant 1.500000e+00 : f64
  %cst_0 = arith.constant 6.750000e+00 : f64
  %0 = arith.minnumf %cst_0, %cst : f64
  return %0 : f64
}
