// pipeline: canonicalize
// stage: source
// verdict: undefined
// cause: a clone of a clone may be the source too
func.func @f(%m: memref<i32>, %x: i32) -> i32 {
  %first = bufferization.clone %m : memref<i32> to memref<i32>
  %second = bufferization.clone %first : memref<i32> to memref<i32>
  memref.store %x, %m[] : memref<i32>
  %v = memref.load %second[] : memref<i32>
  return %v : i32
}
