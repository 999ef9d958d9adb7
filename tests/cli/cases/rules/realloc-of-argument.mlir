// pipeline: builtin.module(buffer-deallocation-pipeline)
// stage: source
// verdict: agree
// cause: the pipeline returns a copy of the other argument, which is no dropped free
func.func @compute(%arg0: memref<?xindex>, %arg1: index, %arg2: memref<1xindex>) -> memref<1xindex> {
  %0 = memref.realloc %arg0(%arg1) : memref<?xindex> to memref<?xindex>
  return %arg2 : memref<1xindex>
}
