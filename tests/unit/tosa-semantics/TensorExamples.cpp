//===- TensorExamples.cpp - Reductions, convolutions, pools and the like --===//

#include "Examples.h"

namespace passfuzz::test {

ArrayRef<Example> tensorExamples() {
  static constexpr Example examples[] = {
      {"argmax axis = 1 : i32", "2x3xi8 1 5 5 -128", "2xi32", "1 0"},
      {"argmax axis = 0 : i32", "3x2xf32 inf -0 nan 0 nan -1", "2xi32", "1 0"},
      {"argmax axis = 1 : i32, nan_mode = IGNORE", "2x2xf32 nan -inf nan nan",
       "2xi32", "1 0"},
      {"argmax axis = 1 : i32", "3x2xf32 1..2 3..4 1..3 2..4 2..3 1..2",
       "3xi32", "1 ? 0"},
      {"argmax axis = 1 : i32", "*2xf32 1", "*xi32",
       "undefined: axis 1 is outside 0..0"},
      {"reduce_all axis = 1 : i32", "3x2xi1 1 1 ? 0 ? 1", "3x1xi1", "1 0 ?"},
      {"reduce_any axis = 1 : i32", "3x2xi1 0 0 ? 1 ? 0", "3x1xi1", "0 1 ?"},
      {"reduce_max axis = 0 : i32", "2x3xi32 1 2 3 4 5 6", "1x3xi32", "4 5 6"},
      {"reduce_max axis = 1 : i32", "2x2xf32 -inf -inf nan 1", "2x1xf32",
       "-inf nan"},
      {"reduce_min axis = 1 : i32", "2x3xi32 1 2 3 4 5 6", "2x1xi32", "1 4"},
      {"reduce_min axis = 1 : i32, nan_mode = IGNORE", "2x2xf32 nan nan nan 1",
       "2x1xf32", "nan 1.0"},
      {"reduce_product axis = 1 : i32",
       "3x3xf32 2 3 -4 1e30 1e30 1e-40 1e30 1e-30 1e-30", "3x1xf32",
       "-24.0 ? 1e-30"},
      {"reduce_product axis = 0 : i32", "2xi32 65536 65537", "1xi32", "65536"},
      {"reduce_sum axis = 1 : i32", "2x2x2xi32 1 2 3 4 5 6 7 8", "2x1x2xi32",
       "4 6 12 14"},
      {"reduce_sum axis = 1 : i32", "3x3xf32 1 2 3.5 3e38 -3e38 3e38 1 nan",
       "3x1xf32", "6.5 ? nan"},
      {"reduce_sum axis = 0 : i32", "3xi32 2147483647 1 -5", "1xi32",
       "undefined: sum 2147483648 is outside"},

      {"matmul", "1x2x2xi8 2 3 4 5; 1x2x1xi8 9 19; 1xi8 1; 1xi8 -1",
       "1x2x1xi32", "50 110"},
      {"matmul", "1x1x2xf16 0.5 2; 1x2x1xf16 3 4; 1xf16 0; 1xf16 0",
       "1x1x1xf32", "9.5"},
      {"matmul", "*1x1x2xi8 1; *1x3x1xi8 1; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: b has shape [1, 3, 1], not [1, 2, 1]"},
      {"matmul", "1x1x1xi16 1; 1x1x1xi16 1; 1xi16 0; 1xi16 2", "1x1x1xi48",
       "undefined: zero point 2 is not 0"},
      // Padding counts as the zero point, so it adds nothing.
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 1, 1>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "1x1x3x1xi8 3 -8 20; 1x1x2x1xi8 2 7; 1xi32 100; 1xi8 5; 1xi8 -2",
       "1x1x4x1xi32", "82 -25 183 160"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 2, 1>, dilation = array<i64: 2, 1>",
       "1x5x1x1xi8 1 2 3 4 5; 2x2x1x1xi8 1 10 0 1; 2xi32 0 100; 1xi8 0; 1xi8 0",
       "1x2x1x2xi32", "31 103 53 105"},
      {"conv2d acc_type = f32, pad = array<i64: 0, 0, 1, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "1x1x1x1xf32 2; 2x1x2x1xf32 inf 3 1 3; 1xf32 1; 1xf32 0; 1xf32 0",
       "1x1x1x2xf32", "? 7.0"},
      {"conv2d acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "1x1x2x1xf32 2 nan; 1x1x1x1xf32 3; 1xf32 1; 1xf32 0; 1xf32 0",
       "1x1x2x1xf32", "? nan"},
      {"conv2d acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>, local_bound = true",
       "1x1x2x1xf32 2 nan; 1x1x1x1xf32 3; 1xf32 1; 1xf32 0; 1xf32 0",
       "1x1x2x1xf32", "7.0 nan"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "1x1x1x1xi8 1; 1x1x1x1xi8 1; 1xi32 2147483647; 1xi8 0; 1xi8 0",
       "1x1x1x1xi32", "undefined: sum with bias 2147483648"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "*1x1x1x2xi8 1; 1x1x1x1xi8 1; 1xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: the weight's input channel count is 1, not 2"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "1x1x1x1xi8 1; 3x1x1x1xi8 1; *2xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: the size of the bias is 2, not 3"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "*1x1x1x1xi8 1; 1x2x1x1xi8 1; 1xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: a kernel that spans 2 exceeds the padded size 1"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "*1xi8 1; 1x1x1x1xi8 1; 1xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: operand 0 has rank 1, not 4"},
      {"conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = "
       "array<i64: 2, 1>, dilation = array<i64: 1, 1>",
       "*1x2x1x1xi8 1; 1x1x1x1xi8 1; 1xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: stride 2 does not divide the kernel's travel 1"},
      {"conv3d acc_type = i48, pad = array<i64: 1, 0, 0, 0, 0, 0>, stride = "
       "array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>",
       "1x2x1x1x2xi16 1 2 3 4; 1x2x1x1x2xi8 1 2 10 20; 1xi48 5; 1xi16 0; 1xi8 "
       "0",
       "1x2x1x1x1xi48", "55 120"},
      {"depthwise_conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride "
       "= array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "1x1x2x2xi8 1 2 3 4; 1x2x2x2xi8 1 2 3 4 10 20 30 40; 1xi32 0; 1xi8 0; "
       "1xi8 0",
       "1x1x1x4xi32", "31 62 126 168"},
      {"depthwise_conv2d acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride "
       "= array<i64: 1, 1>, dilation = array<i64: 1, 1>",
       "*1x1x1x2xi8 1; 1x1x1x1xi8 1; 1xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: the weight's input channel count"},
      {"transpose_conv2d acc_type = i32, out_pad = array<i64: 0, 0, -1, 1>, "
       "stride = array<i64: 1, 2>",
       "1x1x2x1xi8 1 10; 1x1x3x1xi8 1 2 3; 1xi32 100; 1xi8 0; 1xi8 0",
       "1x1x5x1xi32", "102 113 120 130 100"},
      {"transpose_conv2d acc_type = i32, out_pad = array<i64: 0, 0, -1, 0>, "
       "stride = array<i64: 1, 2>",
       "1x1x2x1xi8 1; *1x1x1x1xi8 1; 1xi32 0; 1xi8 0; 1xi8 0", "*xi32",
       "undefined: out_pad -1 is outside"},

      // The multiplier for 1/2 is a little too large, so halves round away from
      // zero.
      {"avg_pool2d kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = "
       "array<i64: 0, 0, 1, 0>, acc_type = i32",
       "1x1x3x1xi8 4 1 -2; 1xi8 1; 1xi8 10", "1x1x3x1xi8", "13 12 8"},
      {"avg_pool2d kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = "
       "array<i64: 0, 1, 0, 0>, acc_type = f32",
       "1x2x2x1xf32 1 2 3 5; 1xf32 0; 1xf32 0", "1x2x1x1xf32", "2.75 4.0"},
      {"avg_pool2d kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = "
       "array<i64: 0, 0, 0, 0>, acc_type = f32",
       "1x1x2x1xf32 3e38; 1xf32 0; 1xf32 0", "1x1x1x1xf32", "?"},
      {"avg_pool2d kernel = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = "
       "array<i64: 0, 0, 0, 0>, acc_type = i32",
       "1x1x1x1xi16 1; 1xi16 1; 1xi16 0", "1x1x1x1xi16",
       "undefined: zero point 1 is not 0"},
      {"max_pool2d kernel = array<i64: 1, 2>, stride = array<i64: 1, 2>, pad = "
       "array<i64: 0, 0, 1, 0>",
       "1x1x3x1xi8 -128 5 -3", "1x1x2x1xi8", "-128 5"},
      {"max_pool2d kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = "
       "array<i64: 0, 0, 0, 0>, nan_mode = IGNORE",
       "1x1x3x1xf32 nan nan -inf", "1x1x2x1xf32", "nan -inf"},
      {"max_pool2d kernel = array<i64: 1, 2>, stride = array<i64: 1, 2>, pad = "
       "array<i64: 0, 0, 0, 0>",
       "*1x1x3x1xi8 1", "*xi8", "undefined: stride 2 does not divide"},

      {"resize mode = NEAREST_NEIGHBOR",
       "1x1x2x1xi8 1 5; shape 1 1 4 2; shape 0 -1; shape 0 1", "1x1x4x1xi8",
       "1 1 5 5"},
      {"resize mode = BILINEAR",
       "1x1x2x1xi8 1 5; shape 1 1 4 2; shape 0 -1; shape 0 1", "1x1x4x1xi32",
       "4 8 16 20"},
      {"resize mode = BILINEAR",
       "1x2x2x1xf32 0 4 8 16; shape 2 1 2 1; shape 1 0; shape -1 0",
       "1x1x3x1xf32", "4.0 7.0 10.0"},
      {"resize mode = BILINEAR",
       "1x1x2x1xf32 1 inf; shape 1 1 1 1; shape 0 0; shape 0 0", "1x1x2x1xf32",
       "? ?"},
      {"resize mode = NEAREST_NEIGHBOR",
       "*1x1x2x1xi8 1; shape 1 1 2 3; shape 0 0; shape 0 0", "*xi8",
       "undefined: scale denominator 3 does not divide the span 2"},
      {"resize mode = NEAREST_NEIGHBOR",
       "*1x1x1x1xi8 1; shape 1 1 2049 1; shape 0 0; shape 0 0", "*xi8",
       "undefined: scale numerator 2049 is outside"},
      {"resize mode = NEAREST_NEIGHBOR",
       "*1x1x1x1xi8 1; shape 1 16 1 1; shape 0 0; shape 0 0", "*xi8",
       "undefined: scale denominator 16 is outside 1..15"},
      {"resize mode = NEAREST_NEIGHBOR",
       "*1x1x1x1xi8 1; shape 1 1 1 1; shape -2 0; shape 0 0", "*xi8",
       "undefined: offset -2 is outside -1..15"},
      {"resize mode = NEAREST_NEIGHBOR",
       "*1x1x1x1xi8 1; shape 1 1 1 1; shape 0 0; shape 1 0", "*xi8",
       "undefined: border 1 is outside -16..0"},
      {"resize mode = NEAREST_NEIGHBOR",
       "*1x9x1x1xi8 1; shape 2048 1 1 1; shape 0 0; shape 0 0", "*xi8",
       "undefined: output size 16385 is outside"},

      {"fft2d inverse = false", "1x1x4xf32 1 2 3 4; 1x1x4xf32 0 1 0",
       "1x1x4xf32; 1x1x4xf32", "10.0 -1.0 -2.0 -3.0 | 1.0 2.0 -1.0 -2.0"},
      {"fft2d inverse = true", "1x4x1xf32 1 2 3 4; 1x4x1xf32 0",
       "1x4x1xf32; 1x4x1xf32", "10.0 -2.0 -2.0 -2.0 | 0.0 -2.0 0.0 2.0"},
      {"fft2d inverse = true", "*1x1x2xf32 1; *1x2x1xf32 0", "*xf32; *xf32",
       "undefined: input_imag has shape"},
      {"rfft2d", "1x2x2xf32 1 2 3 5", "1x2x2xf32; 1x2x2xf32",
       "11.0 -3.0 -5.0 1.0 | 0.0 0.0 0.0 0.0"},
      {"rfft2d", "*1x1x3xf32 1", "*xf32; *xf32",
       "undefined: size 3 is not a power of two"},
  };
  return examples;
}

} // namespace passfuzz::test
