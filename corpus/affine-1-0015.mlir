func.func @compute(%arg0: index, %arg1: i32, %arg2: i32) -> (index, index, i32) {
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %0 = index.ceildivu %arg0, %c8
  %1 = index.maxs %0, %c16
  %2 = arith.muli %arg1, %arg2 : i32
  return %0, %1, %2 : index, index, i32
}
