// pipeline: canonicalize
// stage: source
// verdict: agree
// cause: an argument keeps its alignment when an unused assumption is erased
func.func @compute(%m: memref<4xi32>) -> i32 {
  %zero = arith.constant 0 : index
  %unused = memref.assume_alignment %m, 16 : memref<4xi32>
  %x = memref.load %m[%zero] {alignment = 16 : i64} : memref<4xi32>
  return %x : i32
}
