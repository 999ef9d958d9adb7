// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: tosa-to-linalg leaves invalid IR: 'tensor.empty' op incorrect number of dynamic sizes, has 0, expected 1

// CHECK-LABEL: module
func.func @compute(%arg0: tensor<1x1xf32>) -> tensor<?xi32> {
  %0 = tosa.argmax %arg0 {axis = 0 : i32} : (tensor<1x1xf32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
