//===- EmitcExamples.cpp - Worked examples of EmitC -----------------------===//

#include "TargetExamples.h"

#include "absl/strings/substitute.h"

namespace passfuzz::test {

static std::string constant(const char *name, const char *value,
                            const char *type) {
  return absl::Substitute(
      "$0 = \"emitc.constant\"() <{value = $1 : $2}> : () -> $2\n", name, value,
      type);
}

static Example binary(const char *op, const char *type, const char *a,
                      const char *b, const char *expected) {
  return {constant("%a", a, type) + constant("%b", b, type) +
              absl::Substitute("%r = emitc.$0 %a, %b : ($1, $1) -> $2", op,
                               type,
                               StringRef(op).starts_with("cmp") ? "i1" : type),
          expected};
}

static Example cast(const char *value, const char *from, const char *to,
                    const char *expected) {
  return {constant("%a", value, from) +
              absl::Substitute("%r = emitc.cast %a : $0 to $1", from, to),
          expected};
}

/// `ops` on the variable %x, which starts as 1.
static std::string onVariable(const char *ops) {
  return absl::Substitute(R"(
    %x = "emitc.variable"() <{value = 1 : i32}> : () -> !emitc.lvalue<i32>
    $0
    %r = emitc.load %x : <i32>)",
                          ops);
}

ArrayRef<Example> emitcExamples() {
  static const std::vector<Example> all = {
      binary("add", "i32", "2147483647", "1", "poison: it overflows"),
      binary("add", "ui32", "4294967295", "2", "1"),
      // Both are promoted to int.
      binary("add", "i8", "127", "1", "-128"),
      binary("mul", "ui16", "65535", "65535", "poison: it overflows"),
      binary("sub", "f32", "1.5", "2.0", "-0.5"),
      binary("div", "i32", "-7", "2", "-3"),
      binary("rem", "i32", "-2147483648", "-1", "poison: it overflows"),
      binary("div", "index", "-2", "2", "9223372036854775807"),
      binary("bitwise_and", "i32", "6", "3", "2"),
      binary("bitwise_or", "i32", "6", "3", "7"),
      binary("bitwise_xor", "i32", "6", "3", "5"),
      binary("bitwise_left_shift", "ui8", "3", "8", "0"),
      binary("bitwise_left_shift", "i32", "-1", "1",
             "poison: it shifts a negative"),
      binary("bitwise_right_shift", "i32", "-8", "1", "-4"),
      binary("bitwise_right_shift", "i32", "1", "32",
             "poison: shift amount 32"),
      binary("cmp lt,", "index", "-1", "0", "0"),
      binary("cmp ne,", "f32", "0x7FC00000", "1.0", "1"),
      cast("2", "i32", "i1", "1"),
      cast("255", "ui8", "i32", "255"),
      cast("-1.5", "f32", "i32", "-1"),
      cast("-1.5", "f32", "ui32", "poison: -1.5 does not fit"),
      {"%r = emitc.bitwise_not %nine : (i32) -> i32", "-10"},
      {"%r = emitc.unary_minus %nine : (i32) -> i32", "-9"},
      {"%r = emitc.unary_plus %nine : (i32) -> i32", "9"},
      {"%r = emitc.logical_not %nine : i32", "0"},
      {"%r = emitc.logical_and %zero, %poison : i32, i32", "0"},
      {"%r = emitc.logical_or %zero, %nine : i32, i32", "1"},
      {R"(%r = emitc.literal "0x10" : i32)", "16"},
      {R"(%r = emitc.expression %false, %nine, %zero : (i1, i32, i32) -> i32 {
            %q = emitc.div %nine, %zero : (i32, i32) -> i32
            %s = emitc.conditional %false, %q, %nine : i32
            emitc.yield %s : i32
          })",
       "9"},
      {onVariable(R"(emitc.for %i = %one to %nine step %one : i32 {
          emitc.assign %i : i32 to %x : <i32>
        })"),
       "8"},
      // An index is a size_t, so this loop starts past its end.
      {onVariable(R"(emitc.for %i = %minus to %c2 step %c1 {
          emitc.assign %nine : i32 to %x : <i32>
        })"),
       "1"},
      {onVariable(R"(emitc.do {
          emitc.if %true { emitc.assign %nine : i32 to %x : <i32> }
        } while {
          %more = emitc.expression %zero, %one : (i32, i32) -> i1 {
            %less = emitc.cmp lt, %one, %zero : (i32, i32) -> i1
            emitc.yield %less : i1
          }
          emitc.yield %more : i1
        })"),
       "9"},
      {onVariable(R"(emitc.switch %nine : i32
        case 9 { emitc.assign %zero : i32 to %x : <i32>
                 emitc.yield }
        default { emitc.yield })"),
       "0"},
      {onVariable(R"(%p = emitc.address_of %x : !emitc.lvalue<i32>
          %y = emitc.dereference %p : !emitc.ptr<i32>
          emitc.assign %nine : i32 to %y : <i32>)"),
       "9"},
      {R"(%g = emitc.get_global @table : !emitc.array<2xi32>
          %first = emitc.subscript %g[%c0] : (!emitc.array<2xi32>, index) -> !emitc.lvalue<i32>
          %from = emitc.apply "&"(%first) : (!emitc.lvalue<i32>) -> !emitc.ptr<i32>
          %size = emitc.call_opaque "sizeof"() {args = [i64]} : () -> !emitc.size_t
          %raw = emitc.call_opaque "malloc"(%size) : (!emitc.size_t) -> !emitc.ptr<!emitc.opaque<"void">>
          %to = emitc.cast %raw : !emitc.ptr<!emitc.opaque<"void">> to !emitc.ptr<i32>
          emitc.call_opaque "memcpy"(%to, %from, %size) : (!emitc.ptr<i32>, !emitc.ptr<i32>, !emitc.size_t) -> ()
          %second = emitc.add %to, %one : (!emitc.ptr<i32>, i32) -> !emitc.ptr<i32>
          %r = emitc.apply "*"(%second) : (!emitc.ptr<i32>) -> i32)",
       "8", "emitc.global const @table : !emitc.array<2xi32> = dense<[7, 8]>"},
      {R"(%x = arith.constant 2.5 : f32
          %r = emitc.call @rounded(%x) : (f32) -> f32)",
       "3.0", R"(emitc.func @rounded(%x: f32) -> f32 {
          %r = emitc.call_opaque "roundf"(%x) : (f32) -> f32
          emitc.return %r : f32
        })"},
  };
  return all;
}

} // namespace passfuzz::test
