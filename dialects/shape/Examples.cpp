//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/shape/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::shape {

constexpr StringLiteral examples = R"(
  func.func @compute(%t: tensor<2x?xi8>, %u: tensor<?x3xi8>, %c: i1) {
    %extents = shape.shape_of %t : tensor<2x?xi8> -> tensor<2xindex>
    %a = shape.from_extent_tensor %extents : tensor<2xindex>
    %one = arith.constant 1 : index
    %rows = shape.rank %extents : tensor<2xindex> -> index
    %size = shape.index_to_size %rows
    %b = shape.from_extents %size, %one : !shape.size, index
    %larger = shape.max %a, %b : !shape.shape, !shape.shape -> !shape.shape
    %smaller = shape.min %a, %b : !shape.shape, !shape.shape -> !shape.shape
    %0 = shape.to_extent_tensor %larger : !shape.shape -> tensor<2xindex>
    %1 = shape.to_extent_tensor %smaller : !shape.shape -> tensor<2xindex>
    %columns = shape.dim %u, %one : tensor<?x3xi8>, index -> index
    %same = shape.meet %columns, %columns : index, index -> index
    %true = arith.constant true
    %holds = arith.ori %c, %true : i1
    %required = shape.cstr_require %holds, "does not hold"
    %given = shape.const_witness true
    %both = shape.assuming_all %required, %given
    %2 = shape.assuming %both -> index {
      %sum = shape.reduce(%extents, %one) : tensor<2xindex> -> index {
      ^bb0(%i: index, %extent: index, %before: index):
        %after = shape.add %before, %extent : index, index -> index
        shape.yield %after : index
      }
      shape.assuming_yield %sum : index
    }
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"shape", examples});
}

} // namespace passfuzz::dialects::shape
