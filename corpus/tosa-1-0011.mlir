func.func @compute() -> (tensor<2x1xi1>, tensor<8x1x2x1xi8>) {
  %0 = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %1 = tosa.const_shape  {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<2xi1>, !tosa.shape<2>) -> tensor<2x1xi1>
  %3 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.const_shape  {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.slice %2, %3, %4 : (tensor<2x1xi1>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1xi1>
  %6 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %7 = tosa.const_shape  {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %8 = tosa.slice %5, %6, %7 : (tensor<2x1xi1>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1xi1>
  %9 = "tosa.const"() <{values = dense<-1> : tensor<8x1x2x2xi16>}> : () -> tensor<8x1x2x2xi16>
  %10 = "tosa.const"() <{values = dense<-128> : tensor<1x1x3x2xi8>}> : () -> tensor<1x1x3x2xi8>
  %11 = "tosa.const"() <{values = dense<-19> : tensor<1xi48>}> : () -> tensor<1xi48>
  %12 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %13 = "tosa.const"() <{values = dense<42> : tensor<1xi8>}> : () -> tensor<1xi8>
  %14 = tosa.conv2d %9, %10, %11, %12, %13 {acc_type = i48, dilation = array<i64: 3, 1>, pad = array<i64: 0, 0, 1, 2>, stride = array<i64: 1, 2>} : (tensor<8x1x2x2xi16>, tensor<1x1x3x2xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<8x1x2x1xi48>
  %15 = "tosa.const"() <{values = dense<14958> : tensor<1xi16>}> : () -> tensor<1xi16>
  %16 = "tosa.const"() <{values = dense<27> : tensor<1xi8>}> : () -> tensor<1xi8>
  %17 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %18 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %19 = tosa.rescale %14, %15, %16, %17, %18 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<8x1x2x1xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi8>) -> tensor<8x1x2x1xi8>
  return %8, %19 : tensor<2x1xi1>, tensor<8x1x2x1xi8>
}
