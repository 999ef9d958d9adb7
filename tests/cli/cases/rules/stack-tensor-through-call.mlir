// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries})
// stage: source
// verdict: unsupported
// cause: the tensor may keep the stack buffer, also where a callee has made it
func.func @compute(%source: memref<1xi32>) -> tensor<1xi32> {
  %stack = memref.alloca() : memref<1xi32>
  memref.copy %source, %stack : memref<1xi32> to memref<1xi32>
  %tensor = call @read(%stack) : (memref<1xi32>) -> tensor<1xi32>
  return %tensor : tensor<1xi32>
}
func.func private @read(%buffer: memref<1xi32>) -> tensor<1xi32> {
  %tensor = bufferization.to_tensor %buffer restrict : memref<1xi32> to tensor<1xi32>
  return %tensor : tensor<1xi32>
}
