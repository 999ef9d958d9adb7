//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/sparse_tensor/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::sparse_tensor {

constexpr StringLiteral examples = R"(
  #unordered = #sparse_tensor.encoding<{map = (i, j) ->
      (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
  #ordered = #sparse_tensor.encoding<{map = (i, j) ->
      (i : compressed(nonunique), j : singleton)}>
  !unordered = tensor<2x3xi32, #unordered>
  !ordered = tensor<2x3xi32, #ordered>
  func.func @compute(%t: tensor<2x3xi32>) {
    %sparse = sparse_tensor.convert %t : tensor<2x3xi32> to !unordered
    %loaded = sparse_tensor.load %sparse : !unordered
    %sorted = sparse_tensor.reorder_coo hybrid_quick_sort %loaded
        : !unordered to !ordered
    %0 = sparse_tensor.convert %sorted : !ordered to tensor<2x3xi32>
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"sparse_tensor", examples});
}

} // namespace passfuzz::dialects::sparse_tensor
