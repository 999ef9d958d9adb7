func.func @compute(%arg0: f16, %arg1: f16) -> f16 {
  %c5_i32 = arith.constant 5 : i32
  %0 = math.fpowi %arg0, %c5_i32 : f16, i32
  %1 = arith.maximumf %0, %arg1 : f16
  return %1 : f16
}
