func.func @compute(%arg0: tensor<4x1x2x3x1xi16>, %arg1: tensor<24xi16>, %arg2: tensor<32xi8>, %arg3: tensor<4x1x2x4xi32>, %arg4: tensor<4x1x2x4xi32>) -> (tensor<?x?x2x2xi64>, tensor<4x1x2x4xi1>) {
  %0 = tosa.const_shape  {values = dense<[4, 1, 2, 3, 1]> : tensor<5xindex>} : () -> !tosa.shape<5>
  %1 = tosa.reshape %arg1, %0 : (tensor<24xi16>, !tosa.shape<5>) -> tensor<4x1x2x3x1xi16>
  %2 = tosa.add %1, %arg0 : (tensor<4x1x2x3x1xi16>, tensor<4x1x2x3x1xi16>) -> tensor<4x1x2x3x1xi16>
  %3 = tosa.const_shape  {values = dense<[1, 6, 1, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %4 = tosa.reshape %2, %3 : (tensor<4x1x2x3x1xi16>, !tosa.shape<4>) -> tensor<?x6x1x4xi16>
  %5 = tosa.const_shape  {values = dense<[2, 2, 2, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %6 = tosa.reshape %arg2, %5 : (tensor<32xi8>, !tosa.shape<4>) -> tensor<2x2x2x4xi8>
  %7 = "tosa.const"() <{values = dense<[-48, 44]> : tensor<2xi48>}> : () -> tensor<2xi48>
  %8 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %9 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %cast = tensor.cast %4 : tensor<?x6x1x4xi16> to tensor<1x6x1x4xi16>
  %10 = tosa.transpose_conv2d %cast, %6, %7, %8, %9 {acc_type = i48, local_bound = true, out_pad = array<i64: 1, 0, 1, -1>, stride = array<i64: 1, 1>} : (tensor<1x6x1x4xi16>, tensor<2x2x2x4xi8>, tensor<2xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x8x2x2xi48>
  %11 = tosa.cast %10 : (tensor<1x8x2x2xi48>) -> tensor<?x?x2x2xi64>
  %12 = tosa.equal %arg3, %arg4 : (tensor<4x1x2x4xi32>, tensor<4x1x2x4xi32>) -> tensor<4x1x2x4xi1>
  return %11, %12 : tensor<?x?x2x2xi64>, tensor<4x1x2x4xi1>
}
