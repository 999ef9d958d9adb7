//===- ControlExamples.cpp - Examples of affine, scf, cf, func and ub -----===//

#include "CoreExamples.h"

namespace passfuzz::test {

ArrayRef<Example> controlExamples() {
  // clang-format off
  static const std::vector<Example> examples = {
    // Poison and open values.
    {"%r = arith.muli %poison, %zero : i32", "poison: ub.poison is poison"},
    {"%r = arith.select %true, %one, %poison : i32", "1"},
    {"%r = arith.select %false, %one, %poison : i32", "poison:"},
    {"%p = ub.poison : i1  %r = arith.select %p, %one, %one : i32", "poison:"},
    {"%o = arith.trunci %open : i32 to i1  %r = arith.select %o, %one, %one : i32", "1"},
    {"%o = arith.trunci %open : i32 to i1  %r = arith.select %o, %one, %poison : i32", "?"},
    {"%r = arith.select %false, %t, %t : tensor<2x3xi32>", "1 2 3 4 5 6"},
    {R"(%k = arith.constant dense<[true, false, false, true]> : vector<4xi1>
        %z = arith.constant dense<0> : vector<4xi32>
        %r = arith.select %k, %w, %z : vector<4xi1>, vector<4xi32>)", "10 0 0 40"},
    {"%p = ub.poison : i1  %r = arith.select %p, %t, %t : tensor<2x3xi32>", "poison:"},
    {"%p = ub.poison : i1  %s = arith.select %p, %t, %t : tensor<2x3xi32>  %r = tensor.dim %s, %c1 : tensor<2x3xi32>", "3"},
    {"%p = ub.poison : i1  %s = arith.select %p, %m, %m : memref<2x3xi32>  %r = memref.dim %s, %c1 : memref<2x3xi32>", "3"},
    {"%p = ub.poison : i1  %s = arith.select %p, %m, %m : memref<2x3xi32>  %r = memref.load %s[%c0, %c0] : memref<2x3xi32>", "lifetime:"},
    {"%o = arith.trunci %open : i32 to i1  %r = arith.select %o, %t, %t : tensor<2x3xi32>", "1 2 3 4 5 6"},
    // A loop's body is a scope of automatic allocations.
    {R"(%r = affine.for %i = 0 to 1 iter_args(%last = %m) -> memref<2x3xi32> {
          %n = memref.alloca() : memref<2x3xi32>
          memref.copy %m, %n : memref<2x3xi32> to memref<2x3xi32>
          affine.yield %n : memref<2x3xi32>
        }
        %x = memref.load %r[%c0, %c0] : memref<2x3xi32>)", "lifetime:"},
    {R"(%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%last = %m) -> memref<2x3xi32> {
          %n = memref.alloca() : memref<2x3xi32>
          memref.copy %last, %n : memref<2x3xi32> to memref<2x3xi32>
          scf.yield %n : memref<2x3xi32>
        }
        %x = arith.addi %one, %one : i32)", "lifetime:"},
    // The product of a basis must be a positive index.
    {"%r:3 = affine.delinearize_index %c5 into (4294967296, 4294967296) : index, index, index", "undefined:"},
    {"%r:2 = affine.delinearize_index %c5 into (4294967296, 4294967296) : index, index", "undefined:"},
    {"%r:2 = affine.delinearize_index %c5 into (%minus, 3) : index, index", "undefined: size -1 of the basis"},
    {"%a, %b, %r = affine.delinearize_index %c5 into (1, %minus, 3) : index, index, index", "undefined:"},
    {"%r:3 = affine.delinearize_index %c5 into (1073741824, 4294967296) : index, index, index", "0 | 0 | 5"},
    {"%r = affine.linearize_index [%c0, %c0, %c1] by (4294967296, 4294967296) : index", "undefined:"},
    // Scaling by a power of two, and by another number.
    {"%x = arith.constant 1.5 : f16  %s = arith.constant 4.0 : f32  %r = arith.scaling_extf %x, %s : f16, f32 to f32", "6.0"},
    {"%x = arith.constant 1.5 : f16  %s = arith.constant 3.0 : f32  %r = arith.scaling_extf %x, %s : f16, f32 to f32", "?"},
    {"%x = arith.constant 3.0 : f32  %s = arith.constant 2.0 : f32  %r = arith.scaling_truncf %x, %s : f32, f32 to f16", "1.5"},
    {"%r = arith.shli %one, %open : i32", "?"},
    {"%r = arith.divsi %open, %nine : i32", "?"},
    {"%r = arith.divsi %one, %open : i32", "undecided: the divisor is open"},
    {"%r = arith.divsi %openIndex, %minus : index", "undecided:"},
    {"%q = arith.divsi %one, %poison : i32  %r = arith.addi %one, %one : i32", "poison:"},
    {"%p = ub.poison : memref<?xi32>  %r = memref.load %p[%c0] : memref<?xi32>", "lifetime:"},
    {"%p = ub.poison : vector<2xf32>", "poison:"},
    {"scf.execute_region { ub.unreachable }", "undefined: control reaches ub.unreachable"},
    {"%r = index.constant -3", "-3"},
    {"%r = index.bool.constant true", "1"},
    {"%r = index.sizeof", "64"},
    {"%b = arith.constant -2.0 : f32  %r = math.fpowi %b, %nine : f32, i32", "-512.0"},
    {"%r = builtin.unrealized_conversion_cast %t : tensor<2x3xi32> to tensor<2x3xui32>", "1 2 3 4 5 6"},
    {"%r = builtin.unrealized_conversion_cast %one : i32 to f32", "unsupported:"},
    {"%x = vector.broadcast %one : i32 to vector<i32>  %r = builtin.unrealized_conversion_cast %x : vector<i32> to vector<1xi32>", "1"},

    // Calls and globals.
    {"%r:2 = func.call @swap(%one, %nine) : (i32, i32) -> (i32, i32)", "9 | 1",
     "func.func @swap(%a: i32, %b: i32) -> (i32, i32) { return %b, %a : i32, i32 }"},
    {R"(%u = memref.cast %m : memref<2x3xi32> to memref<*xi32>
        func.call @printMemrefI32(%u) : (memref<*xi32>) -> ()
        func.call @printNewline() : () -> ())", "1 2 3 4 5 6",
     "func.func private @printMemrefI32(memref<*xi32>)  func.func private @printNewline()"},
    {"%r = func.call @rand() : () -> i32", "unsupported: @rand has no body", "func.func private @rand() -> i32"},
    {"func.call @main() : () -> ()", "limit:"},
    {R"(%f = func.constant @swap : (i32, i32) -> (i32, i32)
        %r:2 = func.call_indirect %f(%one, %nine) : (i32, i32) -> (i32, i32))", "9 | 1",
     "func.func @swap(%a: i32, %b: i32) -> (i32, i32) { return %b, %a : i32, i32 }"},
    {"%r = ml_program.global_load_const @g : tensor<2xi32>", "3 4",
     "ml_program.global private @g(dense<[3, 4]> : tensor<2xi32>) : tensor<2xi32>"},
    {"ml_program.global_store @g = %t : tensor<2x3xi32>  %r = ml_program.global_load @g : tensor<2x3xi32>",
     "1 2 3 4 5 6", "ml_program.global private mutable @g : tensor<2x3xi32>"},
    {"%r = ml_program.global_load @g : tensor<2x3xi32>", "unwritten:",
     "ml_program.global private mutable @g : tensor<2x3xi32>"},

    // Branches. The loop swaps its two block arguments.
    {R"(%r = scf.execute_region -> i32 {
          cf.br ^loop(%one, %nine : i32, i32)
        ^loop(%a: i32, %b: i32):
          %again = arith.cmpi slt, %a, %b : i32
          cf.cond_br %again, ^loop(%b, %a : i32, i32), ^exit
        ^exit:
          scf.yield %b : i32
        })", "1"},
    {R"(%r = scf.execute_region -> i32 {
          cf.switch %nine : i32, [default: ^exit(%zero : i32), 1: ^exit(%nine : i32), 9: ^exit(%one : i32)]
        ^exit(%x: i32):
          scf.yield %x : i32
        })", "1"},
    {R"(cf.assert %true, "fine"  cf.assert %false, "broken")", "undefined: assertion failed: broken"},
    {"%r = scf.if %false -> i32 { scf.yield %one : i32 } else { scf.yield %nine : i32 }", "9"},
    {"%p = ub.poison : i1  scf.if %p {}", "poison:"},
    {"%o = arith.trunci %open : i32 to i1  scf.if %o {}", "undecided:"},
    {"%r = scf.index_switch %c2 -> i32 case 2 { scf.yield %one : i32 } default { scf.yield %nine : i32 }", "1"},
    {"%r = scf.index_switch %c3 -> i32 case 2 { scf.yield %one : i32 } default { scf.yield %nine : i32 }", "9"},

    // scf loops.
    {R"(%r = scf.for %i = %minus to %c6 step %c3 iter_args(%s = %c0) -> index {
          %n = arith.addi %s, %i : index  scf.yield %n : index })", "6"},
    {"%r = scf.for %i = %c6 to %c0 step %c1 iter_args(%s = %c3) -> index { scf.yield %i : index }", "3"},
    {"scf.for %i = %c0 to %c6 step %minus {}", "undefined: step -1 is not positive"},
    {R"(%lo = arith.constant 100 : i8  %hi = arith.constant 127 : i8  %by = arith.constant 20 : i8
        scf.for %i = %lo to %hi step %by : i8 {})", "undefined: the induction variable wraps"},
    {R"(%lo = arith.constant 100 : i8  %hi = arith.constant 150 : i8  %by = arith.constant 20 : i8
        %r = scf.for unsigned %i = %lo to %hi step %by iter_args(%s = %lo) -> i8 : i8 { scf.yield %i : i8 })", "-116"},
    {R"(%r = scf.while (%x = %one) : (i32) -> i32 {
          %again = arith.cmpi slt, %x, %nine : i32  scf.condition(%again) %x : i32
        } do { ^bb0(%y: i32):
          %n = arith.addi %y, %y : i32  scf.yield %n : i32 })", "16"},
    {R"(%r = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c2) init (%nine) -> i32 {
          %x = memref.load %m[%i, %j] : memref<2x3xi32>
          scf.reduce(%x : i32) { ^bb0(%a: i32, %b: i32):
            %s = arith.addi %b, %a : i32  scf.reduce.return %s : i32 } })", "23"},
    {R"(%r = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%nine) -> i32 {
          scf.reduce(%one : i32) { ^bb0(%a: i32, %b: i32):
            %s = arith.subi %a, %b : i32  scf.reduce.return %s : i32 } })", "?"},
    {"scf.parallel (%i) = (%c0) to (%c2) step (%c1) { memref.store %one, %m[%c0, %c0] : memref<2x3xi32> }", "race:"},
    {R"(%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi32> {
          %x = arith.constant dense<0> : tensor<1xi32>
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %x into %o[%i, %i] [1, 1] [1, 1] : tensor<1xi32> into tensor<2x3xi32> } })",
     "0 2 3 4 0 6"},
    {R"(%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi32> {
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %t into %o[0, 0] [2, 3] [1, 1] : tensor<2x3xi32> into tensor<2x3xi32> } })",
     "race:"},

    // Affine expressions.
    {"%r = affine.apply affine_map<(i)[s] -> (i * 7 floordiv s)>(%minus)[%c2]", "-4"},
    {"%r = affine.apply affine_map<(i)[s] -> (i * 7 ceildiv s)>(%minus)[%c2]", "-3"},
    {"%r = affine.apply affine_map<(i)[s] -> (i * 7 mod s + 10)>(%minus)[%c3]", "12"},
    {"%r = affine.apply affine_map<(i)[s] -> (i mod s)>(%c1)[%c0]", "undefined: affine divisor 0 is not positive"},
    {"%r = affine.apply affine_map<(i)[s] -> (i floordiv s)>(%c1)[%minus]", "undefined: affine divisor -1"},
    {"%r = affine.apply affine_map<(i) -> (i * 4611686018427387904)>(%c2)", "undefined: affine 2 * 4611686018427387904 overflows"},
    {"%r = affine.apply affine_map<(i, j) -> (i + 1)>(%c2, %poisonIndex)", "3"},
    {"%r = affine.apply affine_map<(i) -> (i + 1)>(%openIndex)", "?"},
    {"%r = affine.min affine_map<(i) -> (i, 4, 9 - i)>(%c6)", "3"},
    {"%r = affine.max affine_map<(i) -> (i, -4)>(%minus)", "-1"},
    {"%x = arith.constant 23 : index  %r:3 = affine.delinearize_index %x into (%c2, 5) : index, index, index", "2 | 0 | 3"},
    {"%r:2 = affine.delinearize_index %minus into (4) : index, index", "-1 | 3"},
    {"%r:2 = affine.delinearize_index %c6 into (2, 3) : index, index", "? | ?"},
    {"%r:2 = affine.delinearize_index %c6 into (%c0) : index, index", "undefined:"},
    {"%r = affine.linearize_index [%c2, %c1, %c6] by (%c3, 5) : index", "41"},
    {"%r = affine.linearize_index disjoint [%c1, %c2] by (2, 3) : index", "5"},
    {"%r = affine.linearize_index disjoint [%c1, %c3] by (2, 3) : index", "?"},
    {"%r = affine.linearize_index [%c2, %c0] by (4611686018427387904) : index", "undefined:"},

    // Affine control.
    {R"(%r = affine.for %i = max affine_map<()[s] -> (s, 1)>()[%minus] to min affine_map<()[s] -> (s, 9)>()[%c6]
             step 2 iter_args(%s = %c0) -> index {
          %n = arith.addi %s, %i : index  affine.yield %n : index })", "9"},
    {"affine.for %i = 9223372036854775806 to 9223372036854775807 step 2 {}", "undefined: the induction variable wraps"},
    {"affine.for %i = 0 to %poisonIndex {}", "poison:"},
    {R"(%r = affine.if affine_set<(i) : (i - 2 >= 0, i mod 2 == 0)>(%c4) -> i32 {
          affine.yield %one : i32 } else { affine.yield %zero : i32 })", "1"},
    {R"(%r = affine.if affine_set<(i) : (i - 2 >= 0, i mod 2 == 0)>(%c3) -> i32 {
          affine.yield %one : i32 } else { affine.yield %zero : i32 })", "0"},
    {R"(%r:2 = affine.parallel (%i, %j) = (0, max(0, 1)) to (2, min(3, 5)) reduce ("muli", "mins") -> (i32, si32) {
          %x = affine.load %m[%i, %j] : memref<2x3xi32>
          %y = builtin.unrealized_conversion_cast %x : i32 to si32
          affine.yield %x, %y : i32, si32 })", "180 | 2"},
    {R"(%r:2 = affine.parallel (%i) = (0) to (0) reduce ("mulf", "maximumf") -> (f32, f32) {
          affine.yield %nan, %nan : f32, f32 })", "1.0 | -inf"},
    {R"(%r = affine.parallel (%i) = (0) to (2) reduce ("assign") -> i32 { affine.yield %one : i32 })", "?"},
    {R"(affine.parallel (%i) = (0) to (2) {
          %x = affine.load %m[0, %i] : memref<2x3xi32>
          affine.store %x, %m[0, %i + 1] : memref<2x3xi32> })", "race:"},
  };
  // clang-format on
  return examples;
}

} // namespace passfuzz::test
