// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(linalg-block-pack-matmul{block-factors=3,2,1})' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: linalg-block-pack-matmul crashes in transposePackedMatmul on linalg.matmul, arith.sitofp, arith.mulf, arith.addf (float)

// CHECK-LABEL: module
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @compute(%arg0: tensor<1x1xf32>, %arg1: tensor<1xi32>, %arg2: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %0 = linalg.matmul indexing_maps = [#map, #map1, #map2] ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1xi32>) outs(%arg2 : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
