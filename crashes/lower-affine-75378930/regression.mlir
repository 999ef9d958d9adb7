// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(lower-affine)' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: lower-affine crashes in mlir::scf::ForOp::create on affine.for, affine.store (symbolic bounds)

// CHECK-LABEL: module
#map = affine_map<(d0) -> (d0 floordiv -1)>
func.func @compute(%arg0: index, %arg1: memref<1xi32>, %arg2: i32) {
  affine.for %arg3 = 0 to %arg0 {
    affine.for %arg4 = 0 to #map(%arg3) {
      affine.store %arg2, %arg1[0] : memref<1xi32>
    }
  }
  return
}
