func.func @compute(%arg0: i32, %arg1: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %0 = arith.shrsi %arg0, %c0_i32 : i32
  %1 = arith.ori %arg1, %c1_i32 : i32
  %2 = arith.ceildivsi %0, %1 : i32
  return %2 : i32
}
