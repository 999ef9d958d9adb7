func.func @compute(%arg0: tensor<1x1xbf16>, %arg1: tensor<1xbf16>, %arg2: index, %arg3: bf16) -> (tensor<1x1xbf16>, tensor<1x1xbf16>, tensor<2x2xbf16>, tensor<5xbf16>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %cst = arith.constant 1.200000e+01 : bf16
  %c2 = arith.constant 2 : index
  %cst_0 = arith.constant 2.250000e+00 : bf16
  %0 = arith.maxsi %arg2, %c1 : index
  %1 = arith.minsi %0, %c1 : index
  %extracted_slice = tensor.extract_slice %arg1[0] [%1] [1] : tensor<1xbf16> to tensor<?xbf16>
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [1] into %extracted_slice : tensor<1x1xbf16> -> tensor<?xbf16>
  %2 = arith.maxsi %arg2, %c1 : index
  %3 = arith.minsi %2, %c1 : index
  %expanded = tensor.expand_shape %unpack [[0, 1]] output_shape [1, %3] : tensor<?xbf16> into tensor<1x?xbf16>
  %pack = linalg.pack %unpack inner_dims_pos = [0] inner_tiles = [1] into %arg0 : tensor<?xbf16> -> tensor<1x1xbf16>
  %4 = arith.maxsi %arg2, %c0 : index
  %5 = arith.minsi %4, %c0 : index
  %6 = arith.maxsi %arg2, %c0 : index
  %7 = arith.minsi %6, %c0 : index
  %8 = arith.maxsi %arg2, %c1 : index
  %9 = arith.minsi %8, %c1 : index
  %padded = tensor.pad %arg0 low[%5, %7] high[%c1, %9] {
  ^bb0(%arg4: index, %arg5: index):
    tensor.yield %cst : bf16
  } : tensor<1x1xbf16> to tensor<?x?xbf16>
  %10 = arith.maxsi %arg2, %c1 : index
  %11 = arith.minsi %10, %c1 : index
  %padded_1 = tensor.pad %unpack low[0] high[%11] {
  ^bb0(%arg4: index):
    tensor.yield %arg3 : bf16
  } : tensor<?xbf16> to tensor<?xbf16>
  %12 = arith.maxsi %arg2, %c2 : index
  %13 = arith.minsi %12, %c2 : index
  %14 = tensor.empty(%13) : tensor<?xbf16>
  %mapped = linalg.map ins(%padded_1, %padded_1 : tensor<?xbf16>, tensor<?xbf16>) outs(%14 : tensor<?xbf16>)
    (%in: bf16, %in_6: bf16, %init: bf16) {
      %17 = arith.subf %in_6, %in : bf16
      linalg.yield %17 : bf16
    }
  %padded_2 = tensor.pad %mapped low[0] high[0] {
  ^bb0(%arg4: index):
    tensor.yield %cst_0 : bf16
  } : tensor<?xbf16> to tensor<?xbf16>
  %15 = arith.maxsi %arg2, %c1 : index
  %16 = arith.minsi %15, %c1 : index
  %padded_3 = tensor.pad %padded_2 low[2] high[%16] {
  ^bb0(%arg4: index):
    tensor.yield %cst_0 : bf16
  } : tensor<?xbf16> to tensor<?xbf16>
  %cast = tensor.cast %expanded : tensor<1x?xbf16> to tensor<1x1xbf16>
  %cast_4 = tensor.cast %padded : tensor<?x?xbf16> to tensor<2x2xbf16>
  %cast_5 = tensor.cast %padded_3 : tensor<?xbf16> to tensor<5xbf16>
  return %cast, %pack, %cast_4, %cast_5 : tensor<1x1xbf16>, tensor<1x1xbf16>, tensor<2x2xbf16>, tensor<5xbf16>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } {apply_cse} : !transform.any_op
    transform.yield 
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{disable-expensive-checks})",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      transform: "transform.apply_patterns.linalg.decompose_pack_unpack",
      stage: "source",
      stage_passes: "0",
      seed: "1274968776"
    }
  }
#-}
