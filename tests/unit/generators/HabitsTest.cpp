//===- HabitsTest.cpp - What learned programs keep of their seeds ---------===//

#include "generators/learned/Habits.h"

#include "Interpret.h"

#include "absl/strings/str_replace.h"

namespace passfuzz::learned {
namespace {

constexpr const char *seed = R"(
  "my.global"() <{sym_name = "sizes"}> : () -> ()
  func.func @f(%array: !my.ref<!my.array<4xi32>>, %n: index) -> i32 {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %all = "my.shape"(%c4) : (index) -> !my.shape<1>
    %named = "my.declare"(%array, %all)
        : (!my.ref<!my.array<4xi32>>, !my.shape<1>) -> !my.ref<!my.array<4xi32>>
    %count = arith.subi %n, %c1 : index
    %some = "my.shape"(%count) : (index) -> !my.shape<1>
    %slice = "my.slice"(%named, %c1, %n, %some)
        : (!my.ref<!my.array<4xi32>>, index, index, !my.shape<1>) -> !my.ref<i32>
    %x = "my.load"(%slice) : (!my.ref<i32>) -> i32
    %y = "my.call"(%x) {callee = @f} : (i32) -> i32
    %z = "my.new"() : () -> !my.ref<complex<f32>>
    %sizes = "my.address"() {symbol = @sizes} : () -> !my.ref<index>
    %square = "my.reshape"(%named, %sizes)
        : (!my.ref<!my.array<4xi32>>, !my.ref<index>) -> !my.array<2x2xi32>
    return %y : i32
  })";

/// Whether the seed, with `from` replaced, keeps to the habits of two like it.
bool allows(const char *from, const char *to) {
  std::unique_ptr<MLIRContext> context = makeContext(test::registry());
  context->allowUnregisteredDialects();
  auto parse = [&](const std::string &text) {
    return parseModule(text, *context).value();
  };
  Habits habits;
  for (const Fact &fact :
       factsOf(*parse(seed), [](Operation *) { return false; })) {
    habits.add(fact);
    habits.add(fact);
  }
  return habits.allow(*parse(absl::StrReplaceAll(seed, {{from, to}})));
}

TEST(Habits, OtherValuesAreAllowed) {
  EXPECT_TRUE(allows("return %y", "return %x"));
  EXPECT_TRUE(allows("i32", "i64"));
}

TEST(Habits, ABuiltinTypeInTheUsersKeepsItsKindOfElement) {
  EXPECT_TRUE(allows("complex<f32>", "complex<f64>"));
  EXPECT_FALSE(allows("complex<f32>", "complex<i32>"));
}

TEST(Habits, AShapeAgreesWithItsType) {
  EXPECT_FALSE(allows("\"my.shape\"(%c4)", "\"my.shape\"(%c1)"));
  EXPECT_FALSE(allows("\"my.shape\"(%c4)", "\"my.shape\"(%n)"));
}

TEST(Habits, SizesAndBoundsAreComputedAsInASeed) {
  EXPECT_FALSE(allows("subi %n, %c1", "subi %n, %c4"));
  EXPECT_FALSE(allows("%named, %c1, %n", "%named, %c1, %count"));
}

TEST(Habits, AReferenceHoldsWhatIsLoaded) {
  EXPECT_FALSE(allows("\"my.load\"(%slice) : (!my.ref<i32>)",
                      "\"my.load\"(%named) : (!my.ref<!my.array<4xi32>>)"));
}

TEST(Habits, AnElementOfTheUsersOwnStaysTheSameToo) {
  EXPECT_FALSE(allows("return %y : i32", R"(
      %flags = "my.flags"() : () -> !my.ref<!my.array<4x!my.flag>>
      %numbers = "my.declare"(%flags, %all)
          : (!my.ref<!my.array<4x!my.flag>>, !my.shape<1>) -> !my.ref<!my.array<4xi32>>
      return %y : i32)"));
}

TEST(Habits, AComplexNumberIsNotItsPart) {
  EXPECT_FALSE(allows("return %y : i32", R"(
      %part = "my.declare"(%z, %all)
          : (!my.ref<complex<f32>>, !my.shape<1>) -> !my.ref<f32>
      return %y : i32)"));
}

TEST(Habits, ACallKeepsItsCallee) {
  EXPECT_FALSE(allows("{callee = @f}", ""));
  EXPECT_FALSE(allows("{callee = @f}", "{callee = @g}"));
}

TEST(Habits, AGlobalKeepsTheSizesThatItStandsFor) {
  EXPECT_FALSE(allows("2x2xi32", "4x1xi32"));
  EXPECT_FALSE(allows("\"my.address\"() {symbol = @sizes}", "\"my.any\"()"));
}

} // namespace
} // namespace passfuzz::learned
