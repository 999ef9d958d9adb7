// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(fold-memref-alias-ops)' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: fold-memref-alias-ops: pattern StoreOpOfSubViewOpFolder<vector::TransferWriteOp> leaves invalid IR: 'vector.mask' op expects only one operation to mask

// CHECK-LABEL: module
func.func @compute(%arg0: memref<4x1x1xi32>, %arg1: vector<1xi1>, %arg2: index, %arg3: index, %arg4: vector<1xi32>) {
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg0[%arg3, 0, 0] [3, 1, 1] [1, 1, 1] : memref<4x1x1xi32> to memref<3x1x1xi32, strided<[1, 1, 1], offset: ?>>
  vector.mask %arg1 { vector.transfer_write %arg4, %subview[%arg2, %c0, %c0] {in_bounds = [true]} : vector<1xi32>, memref<3x1x1xi32, strided<[1, 1, 1], offset: ?>> } : vector<1xi1>
  return
}
