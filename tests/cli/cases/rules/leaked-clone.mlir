// pipeline: builtin.module(canonicalize)
// stage: source
// verdict: agree
// cause: a clone may be its source, so the argument may leak in the place of its clone
func.func @compute(%buffer: memref<1xi32>) -> memref<1xi32> {
  %leaked = bufferization.clone %buffer : memref<1xi32> to memref<1xi32>
  memref.dealloc %buffer : memref<1xi32>
  %result = bufferization.clone %leaked : memref<1xi32> to memref<1xi32>
  return %result : memref<1xi32>
}
