// RUN: timeout 10 mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll{cleanup-unroll}))' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: affine-loop-unroll runs out of time or memory on affine.for, affine.store (symbolic bounds)

// CHECK-LABEL: module
func.func @compute(%arg0: memref<1xi32>, %arg1: i32) {
  %c0 = arith.constant 0 : index
  affine.for %arg2 = 1 to %c0 {
    affine.store %arg1, %arg0[0] : memref<1xi32>
  }
  return
}
