// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(canonicalize)' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: canonicalize crashes in mlir::vector::MaskOp::fold on vector.mask

// CHECK-LABEL: module
func.func @compute(%arg0: vector<1xi32>) -> vector<1xi32> {
  %cst = arith.constant dense<true> : vector<1xi1>
  %0 = vector.mask %cst, %arg0 { vector.yield %arg0 : vector<1xi32> } : vector<1xi1> -> vector<1xi32>
  return %0 : vector<1xi32>
}
