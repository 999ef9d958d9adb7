#set = affine_set<()[s0] : (s0 - 4 >= 0)>
func.func private @callee0(%arg0: i32, %arg1: i32, %arg2: i32) -> (i32, i32) {
  %c4 = arith.constant 4 : index
  %cst = arith.constant 2.000000e+00 : f32
  %cst_0 = arith.constant -1.280000e+02 : f32
  %cst_1 = arith.constant 1.270000e+02 : f32
  %0 = affine.if #set()[%c4] -> i32 {
    %1 = arith.xori %arg2, %arg1 : i32
    affine.yield %1 : i32
  } else {
    %cst_2 = complex.constant [3.000000e+00 : f32, 1.000000e+00 : f32] : complex<f32>
    %1 = arith.sitofp %arg0 : i32 to f32
    %2 = complex.create %1, %cst : complex<f32>
    %3 = complex.sub %cst_2, %2 : complex<f32>
    %4 = complex.add %3, %2 : complex<f32>
    %cst_3 = complex.constant [1.000000e+00 : f32, -1.000000e+00 : f32] : complex<f32>
    %5 = complex.sub %4, %cst_3 : complex<f32>
    %cst_4 = complex.constant [5.000000e-01 : f32, 5.000000e-01 : f32] : complex<f32>
    %6 = complex.neq %5, %cst_4 : complex<f32>
    %7 = complex.abs %5 : complex<f32>
    %8 = complex.re %5 : complex<f32>
    %9 = complex.im %5 : complex<f32>
    %10 = arith.extui %6 : i1 to i32
    %11 = arith.maxnumf %7, %cst_0 : f32
    %12 = arith.minnumf %11, %cst_1 : f32
    %13 = arith.fptosi %12 : f32 to i32
    %14 = arith.addi %10, %13 : i32
    %15 = arith.maxnumf %8, %cst_0 : f32
    %16 = arith.minnumf %15, %cst_1 : f32
    %17 = arith.fptosi %16 : f32 to i32
    %18 = arith.subi %14, %17 : i32
    %19 = arith.maxnumf %9, %cst_0 : f32
    %20 = arith.minnumf %19, %cst_1 : f32
    %21 = arith.fptosi %20 : f32 to i32
    %22 = arith.addi %18, %21 : i32
    affine.yield %22 : i32
  }
  return %0, %arg1 : i32, i32
}
func.func @compute() -> (i32, i32) {
  %c4_i32 = arith.constant 4 : i32
  %c24_i32 = arith.constant 24 : i32
  %c-6_i32 = arith.constant -6 : i32
  %0:2 = call @callee0(%c4_i32, %c24_i32, %c-6_i32) : (i32, i32, i32) -> (i32, i32)
  return %0#0, %0#1 : i32, i32
}
