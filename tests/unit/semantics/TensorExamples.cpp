//===- TensorExamples.cpp - Examples of the tensor dialect ----------------===//

#include "CoreExamples.h"

namespace passfuzz::test {

ArrayRef<Example> tensorExamples() {
  // clang-format off
  static const std::vector<Example> examples = {
    {"%r = tensor.empty(%c2) : tensor<?xi32>", "unwritten:"},
    {"%r = tensor.empty(%minus) : tensor<?xi32>", "undefined: size -1 is negative"},
    {"%r = tensor.splat %nine[%c2] : tensor<?xi32>", "9 9"},
    {"%r = tensor.from_elements %nine, %one : tensor<2x1xi32>", "9 1"},
    {R"(%r = tensor.generate %c2 { ^bb0(%i: index, %j: index):
          %x = arith.subi %i, %j : index  tensor.yield %x : index } : tensor<?x2xindex>)", "0 -1 1 0"},
    {"%r = tensor.dim %d, %c0 : tensor<?xi32>", "3"},
    {"%r = tensor.dim %d, %minus : tensor<?xi32>", "undefined:"},
    {"%u = tensor.cast %t : tensor<2x3xi32> to tensor<*xi32>  %r = tensor.rank %u : tensor<*xi32>", "2"},
    {"%r = tensor.cast %d : tensor<?xi32> to tensor<4xi32>", "undefined: shape [3] is not that of"},
    {"%x = arith.constant dense<2.0> : tensor<1xf32>  %r = tensor.bitcast %x : tensor<1xf32> to tensor<1xi32>", "1073741824"},
    {"%r = arith.addi %d, %d : tensor<?xi32>", "14 16 18"},
    {"%e = tensor.splat %one[%c2] : tensor<?xi32>  %r = arith.addi %d, %e : tensor<?xi32>", "undefined: shapes [3] and [2] differ"},

    {"%r = tensor.extract %t[%c1, %c1] : tensor<2x3xi32>", "5"},
    {"%r = tensor.extract %t[%c0, %c3] : tensor<2x3xi32>", "out of bounds:"},
    {"%r = tensor.insert %one into %d[%c2] : tensor<?xi32>", "7 8 1"},
    {"%r = tensor.insert %one into %d[%c3] : tensor<?xi32>", "out of bounds:"},
    {"%r = tensor.extract_slice %t[1, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>", "4 6"},
    {"%r = tensor.extract_slice %d[1] [2] [%c2] : tensor<?xi32> to tensor<2xi32>", "out of bounds:"},
    {"%r = tensor.extract_slice %d[0] [%minus] [1] : tensor<?xi32> to tensor<?xi32>", "undefined:"},
    {"%r = tensor.insert_slice %d into %t[1, 0] [1, %c3] [1, 1] : tensor<?xi32> into tensor<2x3xi32>", "1 2 3 7 8 9"},
    {"%r = tensor.extract_slice %t[0, 0] [1, 2] [1, %c0] : tensor<2x3xi32> to tensor<2xi32>", "undecided:"},
    {"%r = tensor.insert_slice %d into %t[1, 0] [1, %c2] [1, 1] : tensor<?xi32> into tensor<2x3xi32>", "undefined: shapes [3] and [2] differ"},
    {"%r = tensor.insert_slice %d into %t[1, %c1] [1, %c3] [1, 1] : tensor<?xi32> into tensor<2x3xi32>", "out of bounds:"},

    {R"(%r = tensor.pad %d low[1] high[%c2] { ^bb0(%i: index):
          %x = arith.index_cast %i : index to i32  tensor.yield %x : i32 } : tensor<?xi32> to tensor<?xi32>)", "0 7 8 9 4 5"},
    {R"(%r = tensor.pad %d low[0] high[1] { ^bb0(%i: index):
          %x = arith.index_cast %i : index to i32  %y = arith.divsi %one, %x : i32  tensor.yield %y : i32 } : tensor<?xi32> to tensor<?xi32>)", "undefined:"},
    {"%r = tensor.pad %d low[%minus] high[0] { ^bb0(%i: index): tensor.yield %one : i32 } : tensor<?xi32> to tensor<?xi32>", "undecided:"},
    {"%r = tensor.pad %d low[0] high[9223372036854775807] { ^bb0(%i: index): tensor.yield %one : i32 } : tensor<?xi32> to tensor<?xi32>",
     "undefined: the padded size overflows"},
    {"%r = tensor.concat dim(1) %t, %t : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x6xi32>", "1 2 3 1 2 3 4 5 6 4 5 6"},
    {R"(%e = tensor.splat %one[%c3] : tensor<?x1xi32>
        %r = tensor.concat dim(1) %t, %e : (tensor<2x3xi32>, tensor<?x1xi32>) -> tensor<2x4xi32>)", "undefined:"},

    {"%a = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>  %r = tensor.extract %a[%c4] : tensor<6xi32>", "5"},
    {R"(%a = tensor.expand_shape %d [[0, 1]] output_shape [%c3, 1] : tensor<?xi32> into tensor<?x1xi32>
        %r = tensor.extract %a[%c2, %c0] : tensor<?x1xi32>)", "9"},
    {"%a = tensor.expand_shape %d [[0, 1]] output_shape [%c2, 2] : tensor<?xi32> into tensor<?x2xi32>", "undefined:"},
    {R"(%s = tensor.from_elements %c3, %c2 : tensor<2xindex>
        %a = tensor.reshape %t(%s) : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>
        %r = tensor.extract %a[%c1, %c0] : tensor<?x?xi32>)", "3"},
    {R"(%s = tensor.from_elements %c3, %c3 : tensor<2xindex>
        %a = tensor.reshape %t(%s) : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>)",
     "undefined: shapes [2, 3] and [3, 3] hold different numbers of elements"},

    {R"(%i = tensor.from_elements %c2, %c0 : tensor<2x1xindex>
        %r = tensor.gather %t[%i] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>)", "3 6 1 4"},
    {R"(%i = tensor.from_elements %c3 : tensor<1x1xindex>
        %r = tensor.gather %t[%i] gather_dims([1]) : (tensor<2x3xi32>, tensor<1x1xindex>) -> tensor<1x2x1xi32>)", "out of bounds:"},
    {R"(%i = tensor.from_elements %c2, %c0 : tensor<2x1xindex>  %x = tensor.from_elements %zero, %one : tensor<2xi32>
        %r = tensor.scatter %x into %d[%i] scatter_dims([0]) unique : (tensor<2xi32>, tensor<?xi32>, tensor<2x1xindex>) -> tensor<?xi32>)",
     "1 8 0"},
    {R"(%i = tensor.from_elements %c2, %c2 : tensor<2x1xindex>  %x = tensor.from_elements %zero, %one : tensor<2xi32>
        %r = tensor.scatter %x into %d[%i] scatter_dims([0]) unique : (tensor<2xi32>, tensor<?xi32>, tensor<2x1xindex>) -> tensor<?xi32>)",
     "undefined: index [2] repeats despite 'unique'"},
  };
  // clang-format on
  return examples;
}

} // namespace passfuzz::test
