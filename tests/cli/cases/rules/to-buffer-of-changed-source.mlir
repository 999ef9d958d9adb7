// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries})
// stage: source
// verdict: unsupported
// cause: the buffer of the tensor may be the one that is then overwritten
func.func @compute(%arg0: memref<1xi32, strided<[1]>>, %arg1: memref<1xi32, strided<[1]>>) -> memref<1xi32> {
  %0 = bufferization.to_tensor %arg0 restrict : memref<1xi32, strided<[1]>> to tensor<1xi32>
  %1 = bufferization.to_buffer %0 read_only : tensor<1xi32> to memref<1xi32>
  linalg.copy ins(%arg1 : memref<1xi32, strided<[1]>>) outs(%arg0 : memref<1xi32, strided<[1]>>)
  return %1 : memref<1xi32>
}
