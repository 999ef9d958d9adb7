//===- VectorExamples.cpp - Examples of the vector dialect ----------------===//

#include "CoreExamples.h"

namespace passfuzz::test {

ArrayRef<Example> vectorExamples() {
  // clang-format off
  static const std::string show =
      "\n%shown = bufferization.to_tensor %m : memref<2x3xi32> to tensor<2x3xi32>";
  static const std::string twoOfFour = "%k = vector.create_mask %c2 : vector<4xi1>\n";
  static const std::string odd = "%k = arith.constant dense<[false, true, false, true]> : vector<4xi1>\n";
  static const std::string corner = "%k = vector.constant_mask [1, 2] : vector<2x3xi1>\n";
  static const std::string lanes = "vector<4xi8>, vector<4xi1>, vector<4xi32>";
  static const std::string ones = "%ones = arith.constant dense<1> : vector<2xi32>\n";
  auto indices = [](const std::string &list) { return "%i = arith.constant dense<[" + list + "]> : vector<4xi8>\n"; };
  auto rowsDot = [](const std::string &kind) {
    return R"(vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                iterator_types = ["parallel", "reduction"], kind = #vector.kind<)" + kind +
           ">} %v, %v, %ones : vector<2x3xi32>, vector<2x3xi32> into vector<2xi32>";
  };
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
    {"%r = vector.insert %w, %v[0] : vector<4xi32> into vector<2x3xi32>", "unsupported:"},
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
    {"%r = vector.load %m[%c0, %c3] : memref<2x3xi32>, vector<1xi32>", "undecided: whether a vector may span rows"},
    {"%r = vector.load %m[%c1, %minus] : memref<2x3xi32>, vector<1xi32>", "undecided: whether a vector may span rows"},
    {"%r = vector.load %m[%c1, %c3] : memref<2x3xi32>, vector<1xi32>", "out of bounds:"},
    {R"(%a = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 1]>>
        %r = vector.load %a[%c0, %c0] : memref<2x2xi32, strided<[3, 1]>>, vector<3xi32>)", "out of bounds:"},
    {"%x = vector.load %m[%c1, %c1] : memref<2x3xi32>, vector<4xi32>  %r = vector.extract %x[1] : i32 from vector<4xi32>", "6"},
    {"%x = arith.addi %v, %v : vector<2x3xi32>  vector.store %x, %m[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>" + show, "2 4 6 8 10 12"},
    {"vector.store %w, %m[%c0, %c0] : memref<2x3xi32>, vector<4xi32>", "undecided:"},
    {"vector.store %w, %m[%c1, %c0] : memref<2x3xi32>, vector<4xi32>", "out of bounds:"},
    {twoOfFour + "vector.maskedstore %m[%c0, %c3], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32>", "undecided:"},
    {twoOfFour + "vector.maskedstore %m[%c0, %c2], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32>", "undecided:"},
    {twoOfFour + "%r = vector.maskedload %m[%c1, %c1], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>", "5 6 30 40"},
    {twoOfFour + "%r = vector.maskedload %m[%c1, %c2], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>", "out of bounds:"},
    {twoOfFour + "vector.maskedstore %m[%c0, %c1], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32>" + show, "1 10 20 4 5 6"},
    {R"(%a = memref.alloca() : memref<vector<2x3xi32>>  memref.store %v, %a[] : memref<vector<2x3xi32>>
        %rows = vector.type_cast %a : memref<vector<2x3xi32>> to memref<2xvector<3xi32>>
        %r = memref.load %rows[%c1] : memref<2xvector<3xi32>>)", "4 5 6"},
    {R"(%a = memref.alloca() {alignment = 8} : memref<2xi32>
        memref.store %one, %a[%c0] : memref<2xi32>  memref.store %nine, %a[%c1] : memref<2xi32>
        %whole = vector.type_cast %a : memref<2xi32> to memref<vector<2xi32>>
        %r = memref.load %whole[] : memref<vector<2xi32>>)", "1 9"},
    {"%a = vector.type_cast %m : memref<2x3xi32> to memref<vector<2x3xi32>>  %r = memref.load %a[] : memref<vector<2x3xi32>>", "1 2 3 4 5 6"},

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
    // Padding excuses only the dimensions that are checked.
    {"%r = vector.transfer_read %m[%c2, %c3], %nine : memref<2x3xi32>, vector<2xi32>", "out of bounds: subscript 2 is outside dimension 0"},
    {"vector.transfer_write %v, %m[%c1, %c3] {in_bounds = [true, false]} : vector<2x3xi32>, memref<2x3xi32>", "out of bounds:"},
    {"%r = vector.transfer_read %m[%c2, %c3], %nine : memref<2x3xi32>, vector<1x2xi32>", "9 9"},
    {"%k = vector.constant_mask [0] : vector<2xi1>  %r = vector.transfer_read %m[%c2, %c0], %nine, %k : memref<2x3xi32>, vector<2xi32>", "out of bounds:"},
    {"%r = vector.transfer_read %t[%c1, %c1], %nine : tensor<2x3xi32>, vector<i32>", "5"},
    {R"(%a = memref.alloca() : memref<1xvector<4xi32>>  memref.store %w, %a[%c0] : memref<1xvector<4xi32>>
        %p = arith.addi %w, %w : vector<4xi32>
        %r = vector.transfer_read %a[%c0], %p : memref<1xvector<4xi32>>, vector<2x4xi32>)", "10 20 30 40 20 40 60 80"},

    // Alignment.
    {"%r = vector.load %m[%c0, %c1] {alignment = 4} : memref<2x3xi32>, vector<2xi32>", "2 3"},
    {"%r = vector.load %m[%c0, %c1] {alignment = 8} : memref<2x3xi32>, vector<2xi32>", "undefined: states an alignment of 8"},
    {twoOfFour + "vector.compressstore %m[%c0, %c1], %k, %w {alignment = 8} : memref<2x3xi32>, vector<4xi1>, vector<4xi32>", "undefined: states"},
    {"%s = memref.subview %m[0, 0][2, 2][1, 2] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 2]>>\n"
       "%r = affine.vector_load %s[0, 0] : memref<2x2xi32, strided<[3, 2]>>, vector<2xi32>", "undecided: its lanes are not contiguous"},

    // Expanding, compressing, gathering and scattering.
    {odd + "%r = vector.expandload %m[%c1, %c1], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>", "10 5 30 6"},
    {odd + "%r = vector.expandload %m[%c1, %c2], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>", "out of bounds:"},
    {odd + "vector.compressstore %m[%c0, %c1], %k, %w : memref<2x3xi32>, vector<4xi1>, vector<4xi32>" + show, "1 20 40 4 5 6"},
    {odd + indices("99, 1, -99, -1") + "%r = vector.gather %m[%c1, %c1][%i], %k, %w : memref<2x3xi32>, " + lanes + " into vector<4xi32>", "10 6 30 4"},
    {odd + indices("-3, -3, -3, -3") + "%r = vector.gather %m[%c2, %c0][%i], %k, %w : memref<2x3xi32>, " + lanes + " into vector<4xi32>", "undecided: it counts from a row that does not exist"},
    {odd + indices("0, 5, 0, 3") + "%r = vector.gather %t[%c0, %c0][%i], %k, %w : tensor<2x3xi32>, " + lanes + " into vector<4xi32>", "undecided: an index leaves its row"},
    {odd + indices("0, 6, 0, 3") + "%r = vector.gather %t[%c0, %c0][%i], %k, %w : tensor<2x3xi32>, " + lanes + " into vector<4xi32>", "out of bounds:"},
    {odd + indices("2, 2, 2, 0") + "%r = vector.scatter %d[%c0][%i], %k, %w : tensor<?xi32>, " + lanes + " -> tensor<?xi32>", "40 8 20"},
    {odd + indices("0, 1, 2, 1") + "vector.scatter %m[%c0, %c0][%i], %k, %w : memref<2x3xi32>, " + lanes, "undefined: two lanes write element [0, 1]"},

    // Interleaving and bits.
    {"%x = arith.addi %v, %v : vector<2x3xi32>  %r = vector.interleave %v, %x : vector<2x3xi32> -> vector<2x6xi32>", "1 2 2 4 3 6 4 8 5 10 6 12"},
    {"%r:2 = vector.deinterleave %w : vector<4xi32> -> vector<2xi32>", "10 30 | 20 40"},
    {"%x = arith.constant dense<[0x7E, 0x90]> : vector<2xi8>  %r = vector.bitcast %x : vector<2xi8> to vector<4xi4>", "-2 7 0 -7"},
    {"%x = arith.constant dense<[1, 2, 3, 4]> : vector<4xi6>  %r = vector.bitcast %x : vector<4xi6> to vector<3xi8>", "-127 48 16"},
    {"%x = arith.constant dense<[0, 0x3FC0]> : vector<2xi16>  %r = vector.bitcast %x : vector<2xi16> to vector<1xf32>", "1.5"},
    {"%x = vector.broadcast %nan : f32 to vector<1xf32>  %r = vector.bitcast %x : vector<1xf32> to vector<2xi16>", "? ?"},
    {"%x = vector.from_elements %one, %poison : vector<2xi32>  %r = vector.bitcast %x : vector<2xi32> to vector<1xi64>", "poison:"},

    // Products and scans.
    {ones + "%r = " + rowsDot("add"), "15 78"},
    {ones + "%r = " + rowsDot("maxsi"), "9 36"},
    {R"(%x = arith.constant dense<[-100, 100]> : vector<2xi8>
        %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                              iterator_types = ["reduction"]} %x, %x, %one : vector<2xi8>, vector<2xi8> into i32)", "20001"},
    {"%r = vector.outerproduct %w, %nine : vector<4xi32>, i32", "90 180 270 360"},
    {R"(%x = arith.constant dense<[1, 2]> : vector<2xi32>  %y = arith.constant dense<[3, 2, 1]> : vector<3xi32>
        %r = vector.outerproduct %x, %y, %v {kind = #vector.kind<minsi>} : vector<2xi32>, vector<3xi32>)", "1 2 1 4 4 2"},
    {ones + "%r:2 = vector.scan <add>, %v, %ones {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>", "1 3 6 4 9 15 | 6 15"},
    {ones + "%r:2 = vector.scan <add>, %v, %ones {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>", "1 2 4 1 5 10 | 4 10"},
    {"%r = vector.multi_reduction <add>, %w, %w [] : vector<4xi32> to vector<4xi32>", "10 20 30 40"},

    // Masks as regions.
    {twoOfFour + "%x = vector.insert %poison, %w[3] : i32 into vector<4xi32>\n"
       "%r = vector.mask %k { vector.reduction <add>, %x : vector<4xi32> into i32 } : vector<4xi1> -> i32", "30"},
    {"%k = vector.create_mask %c0 : vector<4xi1>  %r = vector.mask %k { vector.reduction <add>, %w : vector<4xi32> into i32 } : vector<4xi1> -> i32", "?"},
    {ones + corner + "%r = vector.mask %k { vector.multi_reduction <add>, %v, %ones [1] : vector<2x3xi32> to vector<2xi32> } : vector<2x3xi1> -> vector<2xi32>", "4 1"},
    {ones + corner + "%r = vector.mask %k { " + rowsDot("add") + " } : vector<2x3xi1> -> vector<2xi32>", "6 1"},
    {twoOfFour + "%r = vector.mask %k { vector.outerproduct %w, %nine, %w : vector<4xi32>, i32 } : vector<4xi1> -> vector<4xi32>", "100 200 30 40"},
    {twoOfFour + "%r = vector.mask %k { vector.transfer_read %d[%c1], %one {in_bounds = [true]} : tensor<?xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>", "8 9 1 1"},
    {twoOfFour + "%r = vector.mask %k, %w { vector.transfer_read %d[%c2], %one : tensor<?xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>", "9 1 30 40"},
    {odd + "%j = vector.create_mask %c2 : vector<4xi1>\n"
       "%r = vector.mask %j { vector.transfer_read %d[%c0], %one, %k : tensor<?xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>", "1 8 1 1"},
    {twoOfFour + "%r = vector.mask %k { vector.transfer_write %w, %d[%c0] : vector<4xi32>, tensor<?xi32> } : vector<4xi1> -> tensor<?xi32>", "10 20 9"},
    {odd + indices("0, 1, 2, 99") + "%j = vector.create_mask %c2 : vector<4xi1>\n"
       "%r = vector.mask %j { vector.gather %d[%c0][%i], %k, %w : tensor<?xi32>, " + lanes + " into vector<4xi32> } : vector<4xi1> -> vector<4xi32>", "10 8 ? ?"},
    {odd + "%x = arith.addi %w, %w : vector<4xi32>  %r = vector.mask %k, %w { vector.yield %x : vector<4xi32> } : vector<4xi1> -> vector<4xi32>", "10 40 30 80"},

    // Scalable vectors, with a vscale of 1.
    {"%r = vector.vscale", "1"},
    {"%x = vector.step : vector<[4]xindex>  %r = vector.scalable.extract %x[2] : vector<2xindex> from vector<[4]xindex>", "2 3"},
    {"%x = arith.constant dense<0> : vector<[4]xi32>  %r = vector.scalable.insert %w, %x[4] : vector<4xi32> into vector<[4]xi32>", "out of bounds:"},
  };
  // clang-format on
  return examples;
}

} // namespace passfuzz::test
