func.func @compute(%arg0: memref<10xf32>, %arg1: memref<4x5xf32>, %arg2: index) {
  %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [2], sizes: [8], strides: [1] : memref<10xf32> to memref<8xf32, strided<[1], offset: 2>>
  %0 = affine.load %reinterpret_cast[3] : memref<8xf32, strided<[1], offset: 2>>
  %1 = affine.load %arg1[3, 2] : memref<4x5xf32>
  %2 = arith.subf %0, %1 : f32
  affine.store %2, %reinterpret_cast[3] : memref<8xf32, strided<[1], offset: 2>>
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [2, 5] : memref<10xf32> into memref<2x5xf32>
  %assume_align = memref.assume_alignment %expand_shape, 4 : memref<2x5xf32>
  %3 = affine.load %arg1[(symbol(%arg2) mod 6) floordiv 2, 2] : memref<4x5xf32>
  affine.store %3, %assume_align[1, 3] : memref<2x5xf32>
  return
}
