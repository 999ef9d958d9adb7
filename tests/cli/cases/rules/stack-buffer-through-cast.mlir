// pipeline: canonicalize
// stage: source
// verdict: unsupported
// cause: the result may be a view of the stack buffer
func.func @f(%m: memref<4xi8>) -> memref<?xi8> {
  %stack = memref.alloca() : memref<4xi8>
  memref.copy %m, %stack : memref<4xi8> to memref<4xi8>
  %t = bufferization.to_tensor %stack restrict : memref<4xi8> to tensor<4xi8>
  %b = bufferization.to_buffer %t read_only : tensor<4xi8> to memref<4xi8>
  %c = memref.cast %b : memref<4xi8> to memref<?xi8>
  return %c : memref<?xi8>
}
