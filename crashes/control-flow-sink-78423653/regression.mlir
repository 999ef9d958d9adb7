// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(control-flow-sink)' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: control-flow-sink leaves invalid IR: 'affine.for' op operand cannot be used as a symbol

// CHECK-LABEL: module
func.func @compute(%arg0: memref<1xindex>, %arg1: index, %arg2: index, %arg3: i1) {
  %c0 = arith.constant 0 : index
  %0 = scf.if %arg3 -> (index) {
    scf.yield %c0 : index
  } else {
    scf.yield %arg2 : index
  }
  scf.if %arg3 {
    affine.for %arg4 = 0 to %0 {
      affine.store %arg1, %arg0[0] : memref<1xindex>
    }
  }
  return
}
