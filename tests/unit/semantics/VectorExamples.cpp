//===- VectorExamples.cpp - Examples of the vector dialect ----------------===//

#include "CoreExamples.h"

namespace passfuzz::test {

ArrayRef<Example> vectorExamples() {
  // clang-format off
  static const std::string show =
      "\n%shown = bufferization.to_tensor %m : memref<2x3xi32> to tensor<2x3xi32>";
  static const std::string twoOfFour = "%k = vector.create_mask %c2 : vector<4xi1>\n";
  static const std::vector<Example> examples = {
    {"%r = vector.broadcast %nine : i32 to vector<2xi32>", "9 9"},
    {"%x = vector.from_elements %one, %nine : vector<2x1xi32>  %r = vector.broadcast %x : vector<2x1xi32> to vector<2x2x2xi32>",
     "1 1 9 9 1 1 9 9"},
    {"%r:4 = vector.to_elements %w : vector<4xi32>", "10 | 20 | 30 | 40"},
    {"%r = vector.step : vector<3xindex>", "0 1 2"},
    {"%r = vector.extract %v[1] : vector<3xi32> from vector<2x3xi32>", "4 5 6"},
    {"%r = vector.extract %v[1, %c1] : i32 from vector<2x3xi32>", "5"},
    {"%r = vector.extract %w[%c4] : i32 from vector<4xi32>", "out of bounds: position 4 is outside a dimension of size 4"},
    {"%r = vector.extract %w[%openIndex] : i32 from vector<4xi32>", "undecided:"},
    {"%r = vector.insert %nine, %v[%c1, 0] : i32 into vector<2x3xi32>", "1 2 3 9 5 6"},
    {"%r = vector.insert %w, %v[0] : vector<4xi32> into vector<2x3xi32>", "undefined: shapes [4] and [3] differ"},
    {"%r = vector.insert %nine, %w[-1] : i32 into vector<4xi32>", "out of bounds:"},
    {"%r = vector.extract_strided_slice %v {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>",
     "2 3 5 6"},
    {R"(%x = arith.constant dense<0> : vector<2xi32>
        %r = vector.insert_strided_slice %x, %v {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>)", "1 2 3 4 0 0"},
    {"%x = vector.shape_cast %v : vector<2x3xi32> to vector<3x2xi32>  %r = vector.extract %x[1] : vector<2xi32> from vector<3x2xi32>", "3 4"},
    {"%r = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>", "1 4 2 5 3 6"},
    {"%x = arith.addi %v, %v : vector<2x3xi32>  %r = vector.shuffle %v, %x [3, 0] : vector<2x3xi32>, vector<2x3xi32>", "8 10 12 1 2 3"},
    {"%r = vector.shuffle %w, %w [0, -1] : vector<4xi32>, vector<4xi32>", "poison:"},
    {"%r = vector.create_mask %c6, %c1 : vector<2x2xi1>", "1 0 1 0"},
    {"%r = vector.create_mask %minus : vector<2xi1>", "0 0"},
    {"%r = vector.constant_mask [1, 2] : vector<2x3xi1>", "1 1 0 0 0 0"},
    {"%r = vector.reduction <add>, %w, %one : vector<4xi32> into i32", "101"},
    {"%r = vector.reduction <xor>, %w : vector<4xi32> into i32", "40"},
    {"%x = arith.constant dense<[-1, 3]> : vector<2xi8>  %r = vector.reduction <minui>, %x : vector<2xi8> into i8", "3"},
    {"%x = arith.constant dense<[10, 100]> : vector<2xi32>  %r = vector.multi_reduction <mul>, %v, %x [1] : vector<2x3xi32> to vector<2xi32>",
     "60 12000"},
    {"%r = vector.multi_reduction <maxsi>, %v, %one [0, 1] : vector<2x3xi32> to i32", "6"},
    {"%x = arith.constant dense<1.5> : vector<1xf32>  %r = vector.fma %x, %x, %x : vector<1xf32>", "3.75"},
    {R"(vector.print %w : vector<4xi32>  vector.print str "text"  vector.print %one : i32)", "10 20 30 40 | 1"},
    {"vector.print %poison : i32", "poison:"},

    // A load may pass the end, as long as nothing uses those lanes.
    {"%r = vector.load %m[%c0, %c1] : memref<2x3xi32>, vector<2x2xi32>", "2 3 5 6"},
    {"%r = vector.load %m[%c1, %c1] : memref<2x3xi32>, vector<4xi32>", "out of bounds: element [1, 3] is outside shape [2, 3]"},
    {"%r = vector.load %m[%c0, %c2] : memref<2x3xi32>, vector<4xi32>", "undecided: whether a vector may span rows"},
    {R"(%a = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 1]>>
        %r = vector.load %a[%c0, %c0] : memref<2x2xi32, strided<[3, 1]>>, vector<3xi32>)", "out of bounds:"},
    {"%x = vector.load %m[%c1, %c1] : memref<2x3xi32>, vector<4xi32>  %r = vector.extract %x[1] : i32 from vector<4xi32>", "6"},
    {"%x = arith.addi %v, %v : vector<2x3xi32>  vector.store %x, %m[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>" + show, "2 4 6 8 10 12"},
    {"vector.store %w, %m[%c0, %c0] : memref<2x3xi32>, vector<4xi32>", "undecided:"},
    {"vector.store %w, %m[%c1, %c0] : memref<2x3xi32>, vector<4xi32>", "out of bounds:"},
    {twoOfFour + "vector.maskedstore %m[%c0, %c2], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32>", "undecided:"},
    {twoOfFour + "%r = vector.maskedload %m[%c1, %c1], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>", "5 6 30 40"},
    {twoOfFour + "%r = vector.maskedload %m[%c1, %c2], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>", "out of bounds:"},
    {twoOfFour + "vector.maskedstore %m[%c0, %c1], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32>" + show, "1 10 20 4 5 6"},
    {R"(%a = memref.alloca() : memref<vector<2x3xi32>>  memref.store %v, %a[] : memref<vector<2x3xi32>>
        %rows = vector.type_cast %a : memref<vector<2x3xi32>> to memref<2xvector<3xi32>>
        %r = memref.load %rows[%c1] : memref<2xvector<3xi32>>)", "4 5 6"},

    // Transfers.
    {"%r = vector.transfer_read %m[%c1, %c1], %nine : memref<2x3xi32>, vector<4xi32>", "5 6 9 9"},
    {"%r = vector.transfer_read %m[%c1, %c1], %nine {in_bounds = [true]} : memref<2x3xi32>, vector<4xi32>", "out of bounds:"},
    {"%r = vector.transfer_read %m[%c2, %c0], %nine : memref<2x3xi32>, vector<4xi32>", "out of bounds:"},
    {"%r = vector.transfer_read %m[%c0, %minus], %nine : memref<2x3xi32>, vector<4xi32>", "out of bounds:"},
    {R"(%r = vector.transfer_read %t[%c0, %c1], %nine {permutation_map = affine_map<(i, j) -> (i, 0)>, in_bounds = [false, true]}
          : tensor<2x3xi32>, vector<3x2xi32>)", "2 2 5 5 9 9"},
    // The mask is in the order of the source's dimensions.
    {R"(%k = vector.constant_mask [1, 2] : vector<2x3xi1>
        %r = vector.transfer_read %m[%c0, %c0], %zero, %k {permutation_map = affine_map<(i, j) -> (j, i)>}
          : memref<2x3xi32>, vector<3x2xi32>)", "1 0 2 0 0 0"},
    {"vector.transfer_write %w, %m[%c0, %c1] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xi32>, memref<2x3xi32>" + show,
     "1 10 3 4 20 6"},
    {"vector.transfer_write %w, %m[%c0, %c0] {in_bounds = [true]} : vector<4xi32>, memref<2x3xi32>", "out of bounds:"},
    {twoOfFour + "%r = vector.transfer_write %w, %d[%c0], %k : vector<4xi32>, tensor<?xi32>", "10 20 9"},
  };
  // clang-format on
  return examples;
}

} // namespace passfuzz::test
