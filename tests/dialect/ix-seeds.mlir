// Uses of the ops of Ix.td that show none of the faults in Ix.cpp.

func.func @ranges(%x: i32) -> (i32, i32) {
  %small = ix.clamp %x {limit = 10 : i32} : (i32) -> i32
  %size = ix.abs %small : (i32) -> i32
  %half = ix.halve %size : (i32) -> i32
  %third = ix.div %x {by = 3 : i32} : (i32) -> i32
  return %half, %third : i32, i32
}

func.func @bounds(%t: tensor<?xi32>) -> (index, tensor<?xi32>) {
  %six = arith.constant 6 : index
  %aligned = ix.align %six {to = 4 : i32} : (index) -> index
  %twice = ix.join %t, %t : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %aligned, %twice : index, tensor<?xi32>
}

func.func @effects(%x: i32, %cell: memref<i32>) -> i32 {
  ix.add_to %x, %cell {reset} : (i32, memref<i32>) -> ()
  ix.move %cell, %cell : (memref<i32>, memref<i32>) -> ()
  %copy = ix.copy %cell : (memref<i32>) -> memref<i32>
  %y = memref.load %copy[] : memref<i32>
  return %y : i32
}
