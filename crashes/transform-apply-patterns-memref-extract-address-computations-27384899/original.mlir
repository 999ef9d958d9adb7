memref.global "private" @cells_0 : memref<2x1xf32> = dense<[[-6.000000e+00], [-2.500000e+00]]>
func.func @compute(%arg0: vector<1xi1>, %arg1: vector<2xi1>, %arg2: vector<2xf32>, %arg3: index) -> i1 {
  %cst = arith.constant dense<[[true, false], [false, true]]> : vector<2x2xi1>
  %0 = vector.broadcast %arg0 : vector<1xi1> to vector<2xi1>
  %1 = vector.insert %0, %cst [1] : vector<2xi1> into vector<2x2xi1>
  %2 = vector.insert %0, %1 [1] : vector<2xi1> into vector<2x2xi1>
  %3 = vector.extract_strided_slice %2 {offsets = [0, 0], sizes = [2, 2], strides = [1, 1]} : vector<2x2xi1> to vector<2x2xi1>
  %4 = vector.extract %3[1, 1] : i1 from vector<2x2xi1>
  %5 = memref.get_global @cells_0 : memref<2x1xf32>
  %collapse_shape = memref.collapse_shape %5 [[0, 1]] : memref<2x1xf32> into memref<2xf32>
  vector.mask %arg1 { vector.transfer_write %arg2, %collapse_shape[%arg3] : vector<2xf32>, memref<2xf32> } : vector<2xi1>
  return %4 : i1
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield 
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{disable-expensive-checks},func.func(test-vector-to-vector-lowering))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      transform: "transform.apply_patterns.memref.extract_address_computations",
      stage: "source",
      stage_passes: "0",
      seed: "1976565727"
    }
  }
#-}
