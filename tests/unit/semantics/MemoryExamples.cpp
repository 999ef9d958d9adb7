//===- MemoryExamples.cpp - Examples of memref and bufferization ----------===//

#include "CoreExamples.h"

namespace passfuzz::test {

/// Ends some ops with the contents of %m.
static std::string thenShow(const std::string &ops) {
  return ops + "\n%shown = bufferization.to_tensor %m : memref<2x3xi32> to "
               "tensor<2x3xi32>";
}

ArrayRef<Example> memoryExamples() {
  // clang-format off
  static const std::string column =
      "%col = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>\n";
  static const std::string dynamic =
      "%dyn = memref.cast %m : memref<2x3xi32> to memref<?x?xi32>\n";
  static const std::string transfer =
      "%fast = memref.alloc() : memref<4xi32, 1>  %tag = memref.alloc() : memref<1xi32>\n";
  static const std::string heap =
      "%a = memref.alloc(%c3) : memref<?xi32>\n"
      "bufferization.materialize_in_destination %d in writable %a : (tensor<?xi32>, memref<?xi32>) -> ()\n";
  static const std::string bytes =
      "%raw = memref.get_global @raw : memref<8xi8>\n";
  static const std::string raw = "memref.global @raw : memref<8xi8> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>";
  static const std::string clone =
      "%a = bufferization.clone %m : memref<2x3xi32> to memref<2x3xi32>\n";
  static const std::string showFast =
      "\n%r = memref.memory_space_cast %fast : memref<4xi32, 1> to memref<4xi32>";
  static const std::vector<Example> examples = {
    // Loads and stores.
    {"%r = memref.load %m[%c1, %c0] : memref<2x3xi32>", "4"},
    {"%r = memref.load %m[%c0, %c3] : memref<2x3xi32>", "out of bounds: subscript 3 is outside dimension 1, of size 3"},
    {"%r = memref.load %m[%c0, %poisonIndex] : memref<2x3xi32>", "poison:"},
    {"%r = memref.load %m[%c0, %openIndex] : memref<2x3xi32>", "undecided:"},
    {thenShow("memref.store %nine, %m[%c1, %c1] : memref<2x3xi32>"), "1 2 3 4 9 6"},
    {"memref.store %nine, %m[%minus, %c1] : memref<2x3xi32>", "out of bounds:"},
    {"%r = affine.load %m[%c3 - 2, symbol(%c5) mod 3] : memref<2x3xi32>", "6"},
    {"%r = affine.load %m[0, %c3] : memref<2x3xi32>", "out of bounds:"},
    {thenShow("affine.store %nine, %m[0, %c1 * 2] : memref<2x3xi32>"), "1 2 9 4 5 6"},
    {"%r = affine.vector_load %m[1, 1] : memref<2x3xi32>, vector<2xi32>", "5 6"},
    {thenShow("%x = arith.constant dense<0> : vector<2xi32>  affine.vector_store %x, %m[0, 1] : memref<2x3xi32>, vector<2xi32>"),
     "1 0 0 4 5 6"},
    {thenShow(R"(affine.prefetch %m[9, 9], read, locality<1>, data : memref<2x3xi32>
                 memref.prefetch %m[%c6, %c6], write, locality<1>, data : memref<2x3xi32>)"), "1 2 3 4 5 6"},
    {thenShow("%old = memref.atomic_rmw muli %nine, %m[%c0, %c1] : (i32, memref<2x3xi32>) -> i32  vector.print %old : i32"),
     "1 18 3 4 5 6 | 2"},
    {R"(scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
          %old = memref.atomic_rmw addi %one, %m[%c0, %c0] : (i32, memref<2x3xi32>) -> i32 }
        %r = memref.load %m[%c0, %c0] : memref<2x3xi32>)", "3"},
    {R"(scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
          %old = memref.atomic_rmw assign %one, %m[%c0, %c0] : (i32, memref<2x3xi32>) -> i32 })", "undecided:"},
    {thenShow(R"(%old = memref.generic_atomic_rmw %m[%c0, %c1] : memref<2x3xi32> { ^bb0(%x: i32):
                   %y = arith.subi %x, %nine : i32  memref.atomic_yield %y : i32 })"), "1 -7 3 4 5 6"},

    // Lifetimes.
    {"%a = memref.alloc(%c2) : memref<?xi32>", "unwritten:"},
    {"%a = memref.alloca() : memref<i32>  %x = memref.load %a[] : memref<i32>  %r = arith.addi %one, %one : i32", "2"},
    {"%a = memref.alloc(%minus) : memref<?xi32>", "undefined: size -1 is negative"},
    {"memref.dealloc %m : memref<2x3xi32>  %r = memref.load %m[%c0, %c0] : memref<2x3xi32>", "lifetime:"},
    {"memref.dealloc %m : memref<2x3xi32>  memref.dealloc %m : memref<2x3xi32>", "lifetime:"},
    {"%a = memref.alloca() : memref<i32>  memref.dealloc %a : memref<i32>", "lifetime:"},
    {"%r = memref.alloca_scope -> i32 { memref.alloca_scope.return %nine : i32 }", "9"},
    {R"(%a = memref.alloca_scope -> memref<i32> {
          %b = memref.alloca() : memref<i32>  memref.alloca_scope.return %b : memref<i32> }
        memref.store %one, %a[] : memref<i32>)", "lifetime:"},
    {heap + R"(%r = memref.realloc %a(%c2) : memref<?xi32> to memref<?xi32>)", "7 8"},
    {heap + R"(%r = memref.realloc %a : memref<?xi32> to memref<4xi32>)", "unwritten:"},
    {heap + R"(%b = memref.realloc %a : memref<?xi32> to memref<4xi32>  %r = memref.load %a[%c0] : memref<?xi32>)", "lifetime:"},
    {R"(%a = memref.get_global @g : memref<2xi32>  memref.store %nine, %a[%c0] : memref<2xi32>
        %b = memref.get_global @g : memref<2xi32>)", "9 4", "memref.global @g : memref<2xi32> = dense<[3, 4]>"},
    {"%a = memref.get_global @g : memref<2xi32>  memref.store %nine, %a[%c0] : memref<2xi32>",
     "undefined: writes to constant memory", "memref.global constant @g : memref<2xi32> = dense<[3, 4]>"},
    {"%a = memref.get_global @g : memref<2xi32>", "unwritten:", "memref.global @g : memref<2xi32> = uninitialized"},
    {"%a = memref.get_global @g : memref<2xi32>", "unsupported:", "memref.global @g : memref<2xi32>"},

    // Views.
    {column, "2 5"},
    {thenShow(column + "memref.store %nine, %col[%c1] : memref<2xi32, strided<[3], offset: 1>>"), "1 2 3 4 9 6"},
    {"%r = memref.subview %m[1, 2] [1, 2] [1, %minus] : memref<2x3xi32> to memref<1x2xi32, strided<[3, ?], offset: 5>>", "6 5"},
    {"%r = memref.subview %m[0, %c2] [1, 2] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[1], offset: ?>>",
     "out of bounds: a slice of 2 elements from 2 by 1 leaves dimension 1, of size 3"},
    {"%r = memref.subview %m[0, %c3] [1, %c0] [1, 1] : memref<2x3xi32> to memref<?xi32, strided<[1], offset: ?>>", ""},
    {"%r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>", "1 4 2 5 3 6"},
    {"%a = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>  %r = memref.load %a[%c4] : memref<6xi32>", "5"},
    {R"(%a = memref.subview %m[0, 0] [2, %c2] [1, 1] : memref<2x3xi32> to memref<2x?xi32, strided<[3, 1]>>
        %r = memref.collapse_shape %a [[0, 1]] : memref<2x?xi32, strided<[3, 1]>> into memref<?xi32, strided<[?]>>)",
     "undefined: strides [3, 1] of shape [2, 2] are not contiguous"},
    {column + R"(%r = memref.expand_shape %col [[0, 1]] output_shape [1, 2]
                   : memref<2xi32, strided<[3], offset: 1>> into memref<1x2xi32, strided<[6, 3], offset: 1>>)", "2 5"},
    {dynamic + "%r = memref.expand_shape %dyn [[0], [1, 2]] output_shape [%c2, %c2, 2] : memref<?x?xi32> into memref<?x?x2xi32>",
     "undefined: shapes [2, 3] and [2, 4] differ"},
    {column + R"(%r = memref.reinterpret_cast %col to offset: [0], sizes: [3], strides: [2]
                   : memref<2xi32, strided<[3], offset: 1>> to memref<3xi32, strided<[2]>>)", "1 3 5"},
    {"%r = memref.reinterpret_cast %m to offset: [0], sizes: [7], strides: [1] : memref<2x3xi32> to memref<7xi32>", "out of bounds:"},
    {R"(%s = memref.get_global @shape : memref<2xi32>
        %a = memref.reshape %m(%s) : (memref<2x3xi32>, memref<2xi32>) -> memref<?x?xi32>
        %r = memref.load %a[%c2, %c0] : memref<?x?xi32>)", "5", "memref.global @shape : memref<2xi32> = dense<[3, 2]>"},
    {R"(%s = memref.get_global @shape : memref<2xi32>
        %a = memref.reshape %m(%s) : (memref<2x3xi32>, memref<2xi32>) -> memref<?x?xi32>)",
     "undefined:", "memref.global @shape : memref<2xi32> = dense<[3, 3]>"},
    {column + R"(%r:4 = memref.extract_strided_metadata %col
                   : memref<2xi32, strided<[3], offset: 1>> -> memref<i32>, index, index, index)", "1 | 1 | 2 | 3"},
    {dynamic + "%r = memref.cast %dyn : memref<?x?xi32> to memref<3x2xi32>", "undefined: shape [2, 3] is not that of"},
    {column + R"(%any = memref.cast %col : memref<2xi32, strided<[3], offset: 1>> to memref<2xi32, strided<[?], offset: ?>>
                 %r = memref.cast %any : memref<2xi32, strided<[?], offset: ?>> to memref<2xi32>)",
     "undefined: strides [3] and offset 1 are not those of"},
    {R"(%a = memref.subview %m[0, 0] [2, %c2] [1, 1] : memref<2x3xi32> to memref<2x?xi32, strided<[3, 1]>>
        %r = memref.cast %a : memref<2x?xi32, strided<[3, 1]>> to memref<2x?xi32>)", "undecided:"},
    {dynamic + "%r = memref.dim %dyn, %c1 : memref<?x?xi32>", "3"},
    {dynamic + "%r = memref.dim %dyn, %c2 : memref<?x?xi32>", "undefined: there is no dimension 2 in rank 2"},
    {"%u = memref.cast %m : memref<2x3xi32> to memref<*xi32>  %r = memref.rank %u : memref<*xi32>", "2"},
    {"%r = memref.assume_alignment %m, 4 : memref<2x3xi32>", "1 2 3 4 5 6"},
    {"%r = memref.extract_aligned_pointer_as_index %m : memref<2x3xi32> -> index", "?"},
    {column + R"(%p = memref.extract_aligned_pointer_as_index %m : memref<2x3xi32> -> index
                 %q = memref.extract_aligned_pointer_as_index %col : memref<2xi32, strided<[3], offset: 1>> -> index
                 %r = arith.cmpi eq, %p, %q : index)", "1"},
    {R"(%p = memref.extract_aligned_pointer_as_index %m : memref<2x3xi32> -> index
        %table = memref.alloca() : memref<index>
        memref.store %p, %table[] : memref<index>
        %q = memref.load %table[] : memref<index>
        %r = arith.cmpi ne, %p, %q : index)", "0"},
    {R"(%p = memref.extract_aligned_pointer_as_index %m : memref<2x3xi32> -> index
        %table = memref.alloca() : memref<index>
        memref.store %p, %table[] : memref<index>
        %q = memref.load %table[] : memref<index>
        %r = arith.cmpi ult, %p, %q : index)", "?"},

    {R"(%a = memref.subview %m[0, 0] [1, 3] [%c2, 1] : memref<2x3xi32> to memref<1x3xi32, strided<[?, 1]>>
        %b:6 = memref.extract_strided_metadata %a : memref<1x3xi32, strided<[?, 1]>> -> memref<i32>, index, index, index, index, index
        %r = vector.from_elements %b#4, %b#5 : vector<2xindex>)", "? 1"},
    {column + "%r:2 = memref.distinct_objects %m, %col : memref<2x3xi32>, memref<2xi32, strided<[3], offset: 1>>",
     "undefined: two of its operands overlap"},
    {heap + "%r:2 = memref.distinct_objects %m, %a : memref<2x3xi32>, memref<?xi32>", "1 2 3 4 5 6 | 7 8 9"},

    // Alignment.
    {"%r = memref.assume_alignment %m, 32 : memref<2x3xi32>", "undefined: states an alignment of 32 bytes where only 4"},
    {R"(%a = memref.alloc() {alignment = 16} : memref<8xi32>  memref.store %nine, %a[%c4] {alignment = 16} : memref<8xi32>
        %r = memref.load %a[%c4] {alignment = 8} : memref<8xi32>)", "9"},
    {"%a = memref.alloc() {alignment = 16} : memref<8xi32>  memref.store %nine, %a[%c2] {alignment = 16} : memref<8xi32>",
     "undefined: states an alignment of 16 bytes where only 8"},

    // Views of bytes.
    {bytes + "%r = memref.view %raw[%c2][%c2] : memref<8xi8> to memref<?xi16>", "1027 1541", raw},
    {bytes + R"(%a = memref.view %raw[%c4][] : memref<8xi8> to memref<1xi32>  memref.store %nine, %a[%c0] : memref<1xi32>
                %r = memref.cast %raw : memref<8xi8> to memref<?xi8>)", "1 2 3 4 9 0 0 0", raw},
    {bytes + "%r = memref.view %raw[%c4][] : memref<8xi8> to memref<2xi32>", "out of bounds:", raw},
    {bytes + "%r = memref.view %raw[%c1][] : memref<8xi8> to memref<1xi32>", "84148994", raw},

    // Copies.
    {thenShow(column + R"(%to = memref.subview %m[0, 0] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3]>>
                          memref.copy %col, %to : memref<2xi32, strided<[3], offset: 1>> to memref<2xi32, strided<[3]>>)"),
     "2 2 3 5 5 6"},
    {column + R"(%to = memref.subview %m[0, 0] [1, 2] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[1]>>
                 memref.copy %col, %to : memref<2xi32, strided<[3], offset: 1>> to memref<2xi32, strided<[1]>>)", "undecided:"},
    {dynamic + "%a = memref.alloc() : memref<3x2xi32>  memref.copy %dyn, %a : memref<?x?xi32> to memref<3x2xi32>",
     "undefined: shapes [2, 3] and [3, 2] differ"},
    {transfer + R"(affine.dma_start %m[0, 1], %fast[0], %tag[0], %c4 : memref<2x3xi32>, memref<4xi32, 1>, memref<1xi32>
                   affine.dma_wait %tag[0], %c4 : memref<1xi32>)" + showFast, "2 3 4 5"},
    {transfer + "affine.dma_start %m[1, 0], %fast[0], %tag[0], %c4 : memref<2x3xi32>, memref<4xi32, 1>, memref<1xi32>",
     "out of bounds:"},
    {transfer + R"(memref.dma_start %m[%c0, %c1], %fast[%c0], %c4, %tag[%c0], %c3, %c2 : memref<2x3xi32>, memref<4xi32, 1>, memref<1xi32>
                   memref.dma_wait %tag[%c0], %c4 : memref<1xi32>)" + showFast, "2 3 5 6"},

    // Bufferization.
    {"%r = bufferization.alloc_tensor(%c2) : tensor<?xi32>", "unwritten:"},
    {"bufferization.dealloc_tensor %t : tensor<2x3xi32>  %r = arith.addi %one, %one : i32", "undecided: it frees a buffer"},
    {R"(%a = bufferization.alloc_tensor() copy(%d) : tensor<?xi32>  %x = tensor.extract %a[%c0] : tensor<?xi32>
        bufferization.dealloc_tensor %a : tensor<?xi32>  %r = arith.addi %x, %one : i32)", "8"},
    {R"(%a = bufferization.alloc_tensor() copy(%d) : tensor<?xi32>  %b = tensor.insert %one into %a[%c0] : tensor<?xi32>
        bufferization.dealloc_tensor %a : tensor<?xi32>  %r = tensor.extract %b[%c0] : tensor<?xi32>)", "undecided: it frees a buffer"},
    {"%a = bufferization.clone %m : memref<2x3xi32> to memref<2x3xi32>", "1 2 3 4 5 6"},
    {"%a = bufferization.clone %m : memref<2x3xi32> to memref<2x3xi32, strided<[?, 1], offset: ?>>", "1 2 3 4 5 6"},
    {"%a = bufferization.clone %m : memref<2x3xi32> to memref<2x?xi32, strided<[4, 1]>>", "undecided: its result may be its operand"},
    {clone + "memref.store %nine, %m[%c0, %c1] : memref<2x3xi32>  %r = memref.load %a[%c0, %c1] : memref<2x3xi32>",
     "undefined: a clone or its source is changed"},
    {thenShow(clone + "memref.store %nine, %a[%c0, %c1] : memref<2x3xi32>"), "undefined: a clone or its source is changed"},
    {clone + "memref.store %nine, %a[%c0, %c1] : memref<2x3xi32>  %r = memref.load %m[%c0, %c0] : memref<2x3xi32>", "1"},
    {"%r = bufferization.to_buffer %d : tensor<?xi32> to memref<?xi32>", "7 8 9"},
    {"%a = bufferization.to_buffer %d : tensor<?xi32> to memref<?xi32>  memref.store %nine, %a[%c0] : memref<?xi32>",
     "undecided: changes a buffer"},
    {"%a = bufferization.to_buffer %d read_only : tensor<?xi32> to memref<?xi32>  memref.store %nine, %a[%c0] : memref<?xi32>",
     "undefined: writes to the read_only buffer"},
    {R"(%a = bufferization.to_buffer %d : tensor<?xi32> to memref<?xi32>
        %y = tensor.insert %one into %d[%c0] : tensor<?xi32>  %r = memref.load %a[%c0] : memref<?xi32>)", "undecided:"},
    {R"(%a = bufferization.to_buffer %d : tensor<?xi32> to memref<?xi32>
        %y = tensor.insert %one into %static[%c0] : tensor<3xi32>  %r = memref.load %a[%c0] : memref<?xi32>)", "undecided:"},
    {R"(%a = bufferization.to_buffer %d : tensor<?xi32> to memref<?xi32>  %x = memref.load %a[%c2] : memref<?xi32>
        %r = tensor.insert %x into %d[%c0] : tensor<?xi32>)", "9 8 9"},
    {heap + R"(%x = bufferization.to_tensor %a restrict : memref<?xi32> to tensor<?xi32>
               memref.store %one, %a[%c0] : memref<?xi32>  %r = tensor.extract %x[%c0] : tensor<?xi32>)", "undecided:"},
    {heap + R"(%x = bufferization.to_tensor %a restrict : memref<?xi32> to tensor<?xi32>
               memref.dealloc %a : memref<?xi32>  %r = tensor.extract %x[%c0] : tensor<?xi32>)", "undecided:"},
    {heap + R"(%x = bufferization.to_tensor %a restrict : memref<?xi32> to tensor<?xi32>
               %y = tensor.extract %x[%c2] : tensor<?xi32>  memref.dealloc %a : memref<?xi32>
               %r = arith.addi %y, %one : i32)", "10"},
    {heap + R"(%x = bufferization.to_tensor %a restrict : memref<?xi32> to tensor<?xi32>
               %y = tensor.extract %x[%c2] : tensor<?xi32>  memref.store %y, %a[%c0] : memref<?xi32>
               %r = memref.load %a[%c0] : memref<?xi32>)", "9"},
    {heap + R"(%x = bufferization.to_tensor %a restrict : memref<?xi32> to tensor<?xi32>
               bufferization.materialize_in_destination %d in writable %a : (tensor<?xi32>, memref<?xi32>) -> ()
               %r = tensor.extract %x[%c0] : tensor<?xi32>)", "undecided:"},
    {heap + R"(%x = bufferization.to_tensor %a restrict writable : memref<?xi32> to tensor<?xi32>
               %y = tensor.insert %one into %x[%c0] : tensor<?xi32>
               bufferization.materialize_in_destination %y in writable %a : (tensor<?xi32>, memref<?xi32>) -> ()
               %r = tensor.extract %y[%c0] : tensor<?xi32>)", "1"},
    {heap + R"(%x = bufferization.to_tensor %a restrict writable : memref<?xi32> to tensor<?xi32>
               %y = tensor.insert %one into %x[%c0] : tensor<?xi32>  %r = memref.load %a[%c0] : memref<?xi32>)", "?"},
    {thenShow(R"(%z = arith.constant dense<0> : tensor<2x3xi32>
                 bufferization.materialize_in_destination %z in writable %m : (tensor<2x3xi32>, memref<2x3xi32>) -> ())"),
     "0 0 0 0 0 0"},
    {R"(%e = tensor.empty(%c2) : tensor<?xi32>
        %r = bufferization.materialize_in_destination %d in %e : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>)", "undefined:"},
    {thenShow(R"(%owned = bufferization.dealloc (%m : memref<2x3xi32>) if (%true) retain (%m : memref<2x3xi32>)
                 vector.print %owned : i1)"), "1 2 3 4 5 6 | 1"},
    {thenShow("bufferization.dealloc (%m, %m : memref<2x3xi32>, memref<2x3xi32>) if (%true, %true)"),
     "lifetime: uses memory after it was freed"},
  };
  // clang-format on
  return examples;
}

} // namespace passfuzz::test
