//===- ShapeExamples.cpp - shape and sparse_tensor ------------------------===//

#include "TargetExamples.h"

namespace passfuzz::test {

static std::string onShapes(const char *ops) {
  return std::string(R"(
    %a = shape.shape_of %t : tensor<2x3xi32> -> !shape.shape
    %b = shape.const_shape [4, 1, 3] : !shape.shape
    %two = shape.const_size 2
    %six = shape.num_elements %a : !shape.shape -> !shape.size
  )") + ops;
}

/// `op` gives a shape, or a size.
static Example shapeBy(const std::string &op, const char *expected) {
  return {
      onShapes("%s = ") + op +
          "\n%r = shape.to_extent_tensor %s : !shape.shape -> tensor<?xindex>",
      expected};
}
static Example sizeBy(const std::string &op, const char *expected) {
  return {onShapes("%s = ") + op +
              "\n%r = shape.size_to_index %s : !shape.size",
          expected};
}

constexpr const char *encodings = R"(
  #rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
  #list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
  #heap = #sparse_tensor.encoding<{map = (i, j) ->
      (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
)";

ArrayRef<Example> shapeExamples() {
  const std::string shapes = " : !shape.shape, !shape.shape -> !shape.shape",
                    sizes = " : !shape.size, !shape.size -> !shape.size";
  static const std::vector<Example> all = {
      shapeBy("shape.broadcast %a, %b" + shapes, "4 2 3"),
      shapeBy("shape.concat %a, %b" + shapes, "2 3 4 1 3"),
      shapeBy("shape.meet %a, %b" + shapes,
              "undefined: an operand is an error"),
      shapeBy("shape.any %a, %a" + shapes, "2 3"),
      shapeBy("shape.from_extents %six, %c1 : !shape.size, index", "6 1"),
      sizeBy("shape.add %two, %six" + sizes, "8"),
      sizeBy("shape.mul %two, %six" + sizes, "12"),
      sizeBy("shape.div %six, %two" + sizes, "3"),
      sizeBy("shape.max %two, %six" + sizes, "6"),
      sizeBy("shape.min %two, %six" + sizes, "2"),
      sizeBy("shape.rank %b : !shape.shape -> !shape.size", "3"),
      sizeBy("shape.index_to_size %minus", "undefined: size -1"),
      sizeBy("shape.get_extent %b, %two : !shape.shape, !shape.size -> "
             "!shape.size",
             "3"),
      sizeBy(R"(shape.reduce(%b, %two) : !shape.shape -> !shape.size {
          ^bb0(%i: index, %extent: !shape.size, %sum: !shape.size):
            %next = shape.add %extent, %sum)" +
                 sizes + R"(
            shape.yield %next : !shape.size
          })",
             "10"),
      {"%r = shape.div %minus, %c2 : index, index -> index", "-1"},
      {"%r = shape.dim %t, %c2 : tensor<2x3xi32>, index -> index",
       "undefined: shape [2, 3] has no dimension 2"},
      {onShapes("%r = shape.shape_eq %a, %b : !shape.shape, !shape.shape"),
       "0"},
      {onShapes(
           "%r = shape.is_broadcastable %a, %b : !shape.shape, !shape.shape"),
       "1"},
      {R"(%e = shape.const_shape [4, 5, 6] : tensor<3xindex>
          %s = shape.from_extent_tensor %e : tensor<3xindex>
          %r:2 = "shape.split_at"(%s, %minus) : (!shape.shape, index)
              -> (tensor<?xindex>, tensor<?xindex>))",
       "4 5 | 6"},
      {onShapes(
           R"(%w0 = shape.cstr_broadcastable %a, %b : !shape.shape, !shape.shape
          %w1 = shape.cstr_require %true, "holds"
          %w2 = shape.const_witness true
          %all = shape.assuming_all %w0, %w1, %w2
          %r = shape.assuming %all -> i32 { shape.assuming_yield %nine : i32 })"),
       "9"},
      {onShapes(R"(%same = shape.cstr_eq %a, %b : !shape.shape, !shape.shape
          %r = shape.assuming %same -> i32 { shape.assuming_yield %nine : i32 })"),
       "undefined: the shapes differ"},

      {R"(%a = sparse_tensor.convert %t : tensor<2x3xi32> to tensor<2x3xi32, #heap>
          %b = sparse_tensor.reorder_coo quick_sort %a
              : tensor<2x3xi32, #heap> to tensor<2x3xi32, #list>
          %empty = tensor.empty() : tensor<1x3xi32, #rows>
          %set = tensor.insert %nine into %empty[%c0, %c1] : tensor<1x3xi32, #rows>
          %c = sparse_tensor.load %set hasInserts : tensor<1x3xi32, #rows>
          %r = sparse_tensor.concatenate %b, %c {dimension = 0 : index}
              : tensor<2x3xi32, #list>, tensor<1x3xi32, #rows> to tensor<3x3xi32>)",
       "1 2 3 4 5 6 0 9 0", encodings},
  };
  return all;
}

} // namespace passfuzz::test
