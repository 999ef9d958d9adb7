// pipeline: builtin.module(flatten-memref)
// stage: source
// verdict: undefined
// cause: two elements of the argument would share a place, which no layout may allow
func.func @compute(%x: i32, %m: memref<4x4xi32, strided<[1, 1]>>) {
  %last = arith.constant 3 : index
  memref.store %x, %m[%last, %last] : memref<4x4xi32, strided<[1, 1]>>
  return
}
