// pipeline: normalize-memrefs
// stage: source
// verdict: declined
// cause: the pass gives the result another shape, which its callers must know
func.func @f(%m: memref<4xi32>) -> memref<2xi32, strided<[1], offset: 2>> {
  %half = memref.reinterpret_cast %m to offset: [2], sizes: [2], strides: [1]
      : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  return %half : memref<2xi32, strided<[1], offset: 2>>
}
