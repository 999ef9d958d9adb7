// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 mlir-opt %s --pass-pipeline='builtin.module(transform-interpreter)' --mlir-disable-threading \
// RUN:   | FileCheck %s
// END.

// COM: transform.apply_patterns.linalg.decompose_pack_unpack leaves invalid IR: expected type to be 'tensor<1x1xf32>' or a rank-reduced version. (size mismatch) 

// CHECK-LABEL: module
func.func @compute(%arg0: tensor<1x1xf32>, %arg1: tensor<1xf32>, %arg2: index) -> tensor<1x1xf32> {
  %extracted_slice = tensor.extract_slice %arg1[0] [%arg2] [1] : tensor<1xf32> to tensor<?xf32>
  %pack = linalg.pack %extracted_slice inner_dims_pos = [0] inner_tiles = [1] into %arg0 : tensor<?xf32> -> tensor<1x1xf32>
  return %pack : tensor<1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
    transform.yield 
  }
}
