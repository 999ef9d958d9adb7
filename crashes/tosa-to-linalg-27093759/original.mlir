func.func @compute(%arg0: tensor<2x5x2xf64>) -> (tensor<?x?x?xf64>, tensor<?x?x2xf64>) {
  %cast = tensor.cast %arg0 : tensor<2x5x2xf64> to tensor<2x?x?xf64>
  %cst = arith.constant dense<0> : tensor<1xi8>
  %0 = tosa.mul %cast, %cast, %cst : (tensor<2x?x?xf64>, tensor<2x?x?xf64>, tensor<1xi8>) -> tensor<?x?x?xf64>
  %1 = "tosa.const"() <{values = dense<0x7FF0000000000000> : tensor<1x1x2xf64>}> : () -> tensor<1x1x2xf64>
  %cast_0 = tensor.cast %1 : tensor<1x1x2xf64> to tensor<?x?x?xf64>
  %cst_1 = arith.constant dense<false> : tensor<10xi1>
  %2 = tosa.const_shape  {values = dense<[1, 5, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %3 = tosa.reshape %cst_1, %2 : (tensor<10xi1>, !tosa.shape<3>) -> tensor<1x5x2xi1>
  %cast_2 = tensor.cast %3 : tensor<1x5x2xi1> to tensor<?x5x?xi1>
  %4 = tosa.select %cast_2, %cast_0, %0 : (tensor<?x5x?xi1>, tensor<?x?x?xf64>, tensor<?x?x?xf64>) -> tensor<?x?x?xf64>
  %5 = "tosa.const"() <{values = dense<[[4, 1, 4], [0, 0, 1]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %6 = tosa.gather %arg0, %5 : (tensor<2x5x2xf64>, tensor<2x3xi32>) -> tensor<?x?x2xf64>
  return %4, %6 : tensor<?x?x?xf64>, tensor<?x?x2xf64>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(tosa-infer-shapes))",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "source",
      stage_passes: "0",
      seed: "427989877"
    }
  }
#-}
