memref.global "private" @cells : memref<3x11x1xi16> = dense<[[[19], [-7], [-26], [34], [2], [-47], [-22], [-6], [39], [17], [21]], [[37], [-44], [-47], [-28], [14], [-4], [-45], [-44], [35], [-38], [-28]], [[-34], [8], [-11], [-47], [-45], [-35], [50], [-26], [-44], [25], [45]]]>
func.func @compute(%arg0: index, %arg1: index, %arg2: i16, %arg3: memref<4x2x2xi16>, %arg4: memref<2x4xi16>, %arg5: index, %arg6: index, %arg7: memref<3x11x1xi16>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %0 = arith.minui %arg0, %c2 : index
  %1 = memref.get_global @cells : memref<3x11x1xi16>
  %subview = memref.subview %1[0, %0, 0] [3, 5, 1] [1, 2, 1] : memref<3x11x1xi16> to memref<3x5xi16, strided<[11, 2], offset: ?>>
  %2 = arith.remui %arg1, %c3 : index
  %3 = arith.minui %arg0, %c3 : index
  %4 = vector.transfer_read %subview[%2, %3], %arg2 : memref<3x5xi16, strided<[11, 2], offset: ?>>, vector<2xi16>
  %5 = arith.minui %arg1, %c1 : index
  %subview_0 = memref.subview %arg3[%5, 0, 0] [3, 1, 2] [1, 1, 1] : memref<4x2x2xi16> to memref<3x1x2xi16, strided<[4, 2, 1], offset: ?>>
  %6 = arith.minui %arg1, %c2 : index
  %7 = vector.create_mask %c2 : vector<2xi1>
  vector.mask %7 { vector.transfer_write %4, %subview_0[%6, %c0, %c0] {in_bounds = [true]} : vector<2xi16>, memref<3x1x2xi16, strided<[4, 2, 1], offset: ?>> } : vector<2xi1>
  %8 = arith.minui %arg1, %c3 : index
  %9 = arith.remui %arg0, %c2 : index
  vector.mask %7 { vector.transfer_write %4, %arg3[%8, %9, %c0] {in_bounds = [true]} : vector<2xi16>, memref<4x2x2xi16> } : vector<2xi1>
  %10 = vector.extract_strided_slice %4 {offsets = [0], sizes = [1], strides = [1]} : vector<2xi16> to vector<1xi16>
  %cast = memref.cast %arg4 : memref<2x4xi16> to memref<2x?xi16>
  %11 = arith.minui %arg5, %c1 : index
  %12 = arith.minui %arg6, %c3 : index
  vector.transfer_write %10, %cast[%11, %12] {in_bounds = [true]} : vector<1xi16>, memref<2x?xi16>
  memref.copy %1, %arg7 : memref<3x11x1xi16> to memref<3x11x1xi16>
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(fold-memref-alias-ops)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "1615316100"
    }
  }
#-}
