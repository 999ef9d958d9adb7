// pipeline: builtin.module(canonicalize)
// stage: source
// verdict: agree
// cause: rows that interleave still give each element a place of its own
func.func @compute(%x: i32, %m: memref<3x2xi32, strided<[2, 3]>>) {
  %one = arith.constant 1 : index
  %two = arith.addi %one, %one : index
  memref.store %x, %m[%two, %one] : memref<3x2xi32, strided<[2, 3]>>
  return
}
