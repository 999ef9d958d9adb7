// pipeline: builtin.module(flatten-memref)
// stage: source
// verdict: agree
// cause: the dynamic stride of a transposed argument has to clear the static one
func.func @compute(%x: i32, %m: memref<4x4xi32, strided<[1, ?]>>) {
  %last = arith.constant 3 : index
  memref.store %x, %m[%last, %last] : memref<4x4xi32, strided<[1, ?]>>
  return
}
