//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/emitc/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::emitc {

constexpr StringLiteral examples = R"(
  func.func @compute(%p: i8, %q: i8, %c: i1, %d: i1) {
    %a = emitc.cast %p : i8 to i32
    %b = emitc.cast %q : i8 to i32
    %three = "emitc.constant"() <{value = 3 : i32}> : () -> i32
    %seven = emitc.literal "7" : i32
    %sum = emitc.add %a, %b : (i32, i32) -> i32
    %product = emitc.mul %sum, %seven : (i32, i32) -> i32
    %0 = emitc.div %product, %three : (i32, i32) -> i32
    %1 = emitc.rem %a, %three : (i32, i32) -> i32
    %bits = emitc.bitwise_and %a, %seven : (i32, i32) -> i32
    %shifted = emitc.bitwise_left_shift %bits, %three : (i32, i32) -> i32
    %2 = emitc.bitwise_right_shift %shifted, %bits : (i32, i32) -> i32
    %flipped = emitc.bitwise_not %a : (i32) -> i32
    %either = emitc.bitwise_or %flipped, %b : (i32, i32) -> i32
    %3 = emitc.bitwise_xor %either, %a : (i32, i32) -> i32
    %less = emitc.cmp lt, %a, %b : (i32, i32) -> i1
    %not = emitc.logical_not %c : i1
    %both = emitc.logical_and %less, %not : i1, i1
    %any = emitc.logical_or %both, %d : i1, i1
    %minus = emitc.unary_minus %a : (i32) -> i32
    %plus = emitc.unary_plus %b : (i32) -> i32
    %4 = emitc.conditional %any, %minus, %plus : i32
    %5 = emitc.expression %a, %b : (i32, i32) -> i32 {
      %difference = emitc.sub %a, %b : (i32, i32) -> i32
      emitc.yield %difference : i32
    }
    return
  }
  // -----
  !cell = !emitc.lvalue<i32>
  emitc.global static const @table : !emitc.array<2xi32> = dense<[3, 5]>
  emitc.func private @magnitude(%x: f32) -> f32 {
    %0 = emitc.call_opaque "fabsf"(%x) : (f32) -> f32
    emitc.return %0 : f32
  }
  func.func @compute(%a: i32, %x: f32) {
    %0 = emitc.call @magnitude(%x) : (f32) -> f32
    %one = "emitc.constant"() <{value = 1 : i32}> : () -> i32
    %table = emitc.get_global @table : !emitc.array<2xi32>
    %entry = emitc.subscript %table[%one] : (!emitc.array<2xi32>, i32) -> !cell
    %1 = emitc.load %entry : !cell
    %v = "emitc.variable"() <{value = 0 : i32}> : () -> !cell
    %p = emitc.address_of %v : !cell
    %same = emitc.dereference %p : !emitc.ptr<i32>
    emitc.assign %a : i32 to %same : !cell
    %q = emitc.apply "&"(%v) : (!cell) -> !emitc.ptr<i32>
    %2 = emitc.apply "*"(%q) : (!emitc.ptr<i32>) -> i32
    return
  }
  // -----
  !cell = !emitc.lvalue<i32>
  func.func @compute(%p: i8, %c: i1) {
    %a = emitc.cast %p : i8 to i32
    %zero = "emitc.constant"() <{value = 0 : i32}> : () -> i32
    %one = "emitc.constant"() <{value = 1 : i32}> : () -> i32
    %four = "emitc.constant"() <{value = 4 : i32}> : () -> i32
    %v = "emitc.variable"() <{value = 0 : i32}> : () -> !cell
    emitc.if %c {
      emitc.assign %a : i32 to %v : !cell
    }
    emitc.switch %a : i32
    case 2 {
      emitc.assign %four : i32 to %v : !cell
      emitc.yield
    }
    default {
      emitc.yield
    }
    emitc.for %i = %zero to %four step %one : i32 {
      %old = emitc.load %v : !cell
      %new = emitc.add %old, %i : (i32, i32) -> i32
      emitc.assign %new : i32 to %v : !cell
    }
    emitc.do {
      %old = emitc.load %v : !cell
      %new = emitc.div %old, %four : (i32, i32) -> i32
      emitc.assign %new : i32 to %v : !cell
    } while {
      %more = emitc.expression %v, %four : (!cell, i32) -> i1 {
        %now = emitc.load %v : !cell
        %above = emitc.cmp gt, %now, %four : (i32, i32) -> i1
        emitc.yield %above : i1
      }
      emitc.yield %more : i1
    }
    %0 = emitc.load %v : !cell
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"emitc", examples});
}

} // namespace passfuzz::dialects::emitc
