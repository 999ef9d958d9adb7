// pipeline: builtin.module(buffer-deallocation-pipeline)
// stage: source
// verdict: agree
// cause: after the pipeline the caller frees an argument, even one that is reallocated
func.func @compute(%n: index, %m: memref<1xi32>) -> memref<?xi32> {
  %small = arith.constant 1 : index
  %size = arith.minui %n, %small : index
  %0 = memref.realloc %m(%size) : memref<1xi32> to memref<?xi32>
  return %0 : memref<?xi32>
}
