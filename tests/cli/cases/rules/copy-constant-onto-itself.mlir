// pipeline: builtin.module(convert-to-llvm)
// stage: source
// verdict: undefined
// cause: a copy onto itself still writes, here to constant memory
memref.global "private" constant @cells_1 : memref<1xi32> = dense<0>
func.func @compute() {
  %0 = memref.get_global @cells_1 : memref<1xi32>
  memref.copy %0, %0 : memref<1xi32> to memref<1xi32>
  return
}
