//===- UpgradeTest.cpp - Old spellings of ops -----------------------------===//

#include "Interpret.h"
#include "compat/OldSpellings.h"

#include "passfuzz/support/Context.h"

#include "gmock/gmock.h"

namespace passfuzz {
namespace {

using compat::upgrade;
using testing::HasSubstr;

class Upgrade : public testing::Test {
protected:
  /// `body` starts on line 2.
  absl::StatusOr<std::optional<Upgraded>> load(StringRef body) {
    text = ("func.func @f(%a: tensor<2xi32>, %m: tensor<3x2xi32>, %b: "
            "tensor<2xi8>, %h: tensor<2xf16>, %s: tensor<1xi32>) {\n" +
            body + "\nreturn\n}")
               .str();
    return upgrade(text, "old.mlir", *context);
  }

  /// The upgraded program, or what is wrong with it.
  std::string respell(StringRef body) {
    auto result = load(body);
    if (!result.ok())
      return messageOf(result.status());
    if (!*result)
      return "nothing";
    absl::Status valid = verifyModule(*(*result)->module);
    return valid.ok() ? printModule(*(*result)->module) : messageOf(valid);
  }

  std::unique_ptr<MLIRContext> context = makeContext(test::registry());
  std::string text;
};

TEST_F(Upgrade, RespellsCustomAndGenericForms) {
  constexpr std::pair<const char *, const char *> cases[] = {
      {R"(%0 = "tosa.const"() <{value = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2xi8>)",
       "<{values = dense<[1, 2]> : tensor<2xi8>}>"},
      {R"(%0 = "tosa.const"() {value = dense<7> : tensor<i8>} : () -> tensor<i8>)",
       "<{values = dense<7> : tensor<i8>}> :"},
      {R"(%0 = "tosa.const"() <{value = dense<7> : tensor<i8>}> {note = "}"} : () -> tensor<i8>)",
       R"(<{values = dense<7> : tensor<i8>}> {note = "}"})"},
      {"%0 = tosa.clamp %b {min_int = -5000 : i64, max_int = 9 : i64, min_fp = "
       "0.0 : f32, max_fp = 0.0 : f32} : (tensor<2xi8>) -> tensor<2xi8>",
       "{max_val = 9 : i8, min_val = -128 : i8}"},
      {R"(%0 = "tosa.clamp"(%h) <{min_int = 0 : i64, max_int = 0 : i64, min_fp = 0.5 : f32, max_fp = 1.0e9 : f32}> : (tensor<2xf16>) -> tensor<2xf16>)",
       "{max_val = 0x7C00 : f16, min_val = 5.000000e-01 : f16}"},
      {"%0 = tosa.mul %a, %a {shift = 3 : i8} : (tensor<2xi32>, tensor<2xi32>) "
       "-> tensor<2xi32>",
       "dense<3> : tensor<1xi8>"},
      {R"(%0 = "tosa.mul"(%a, %m) <{shift = 0 : i8}> : (tensor<2xi32>, tensor<3x2xi32>) -> tensor<3x2xi32>)",
       "(tensor<1x2xi32>, tensor<3x2xi32>, tensor<1xi8>)"},
      {"%0 = tosa.reshape %m {new_shape = array<i64: -1, 3>} : "
       "(tensor<3x2xi32>) -> tensor<2x3xi32>",
       "dense<[-1, 3]> : tensor<2xindex>"},
      {R"(%0 = "tosa.reshape"(%s) <{new_shape = array<i64>}> : (tensor<1xi32>) -> tensor<i32>)",
       "(tensor<1xi32>, !tosa.shape<0>)"},
      {"%0 = tosa.int_div %m, %a : (tensor<3x2xi32>, tensor<2xi32>) -> "
       "tensor<3x2xi32>",
       "tosa.intdiv %arg1, %1"},
      {R"(%0 = "tosa.int_div"(%a, %a) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>)",
       "tosa.intdiv %arg0, %arg0"},
  };
  for (auto [old, expected] : cases)
    EXPECT_THAT(respell(old), HasSubstr(expected)) << old;
}

TEST_F(Upgrade, NamesEachOpOnceAndKeepsLocations) {
  StringRef divide =
      "tosa.int_div %a, %a : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32> ";
  auto result = load((divide + divide).str());
  ASSERT_TRUE(result.ok() && *result);
  EXPECT_THAT((*result)->ops, testing::ElementsAre("tosa.int_div"));
  std::vector<Location> locations;
  (*result)->module->walk(
      [&](Operation *op) { locations.push_back(op->getLoc()); });
  EXPECT_EQ(locations[1], FileLineColLoc::get(context.get(), "old.mlir", 2,
                                              divide.size() + 1));
}

TEST_F(Upgrade, NamesOtherOldSpellings) {
  for (
      StringRef old : {
          "tosa.transpose %m, %a : (tensor<3x2xi32>, tensor<2xi32>) -> "
          "tensor<2x3xi32>",
          "tosa.slice %a {start = array<i64: 0>, size = array<i64: 1>} : "
          "(tensor<2xi32>) -> tensor<1xi32>",
          "tosa.tile %a {multiples = array<i64: 2>} : (tensor<2xi32>) -> "
          "tensor<4xi32>",
          "tosa.pad %a, %a, %s : (tensor<2xi32>, tensor<2xi32>, tensor<1xi32>) "
          "-> tensor<4xi32>",
          "tosa.negate %a : (tensor<2xi32>) -> tensor<2xi32>",
          "tosa.div %a, %a : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>",
          R"(tosa.maximum %h, %h {nan_mode = "IGNORE"} : (tensor<2xf16>, tensor<2xf16>) -> tensor<2xf16>)",
          "tosa.cond_if %c -> (tensor<2xi32>) {",
          "bufferization.to_memref %a : memref<2xi32>",
          "bufferization.to_tensor %x : memref<2xi32>",
          "tensor.expand_shape %a [[0, 1]] : tensor<2xi32> into "
          "tensor<1x2xi32>",
          "vector.splat %x : vector<2xi32>",
      })
    EXPECT_THAT(respell(("%0 = " + old).str()),
                HasSubstr(("old.mlir:2: the syntax of " + old.split(' ').first +
                           " looks older than MLIR 21")
                              .str()));
}

TEST_F(Upgrade, NamesMixedRanksInAnOldProgram) {
  EXPECT_THAT(respell("tosa.int_div %a, %a : (tensor<2xi32>, tensor<2xi32>) -> "
                      "tensor<2xi32>\n"
                      "tosa.add %a, %m : (tensor<2xi32>, tensor<3x2xi32>) -> "
                      "tensor<3x2xi32>"),
              HasSubstr("old.mlir:3: the syntax of tosa.add looks older"));
}

TEST_F(Upgrade, LeavesOrdinaryMistakesToTheParser) {
  for (StringRef mistake : {
           "%0 = tosa.ad %a, %a : (tensor<2xi32>, tensor<2xi32>) -> "
           "tensor<2xi32>",
           "%0 = tosa.add %a, %m : (tensor<2xi32>, tensor<3x2xi32>) -> "
           "tensor<3x2xi32>",
           "%0 = tosa.slice %a : (tensor<2xi32>) -> tensor<1xi32>",
           "// tosa.int_div\noops {name = \"tosa.div\"}",
           "\"unterminated \\",
       })
    EXPECT_EQ(respell(mistake), "nothing") << mistake.str();
}

TEST_F(Upgrade, ReportsAMistakeBehindAnOldSpelling) {
  EXPECT_THAT(respell("tosa.int_div %a, %a : (tensor<2xi32>, tensor<2xi32>) -> "
                      "tensor<2xi32>\ntosa.oops"),
              HasSubstr("old.mlir:3:1: custom op 'tosa.oops' is unknown"));
}

} // namespace
} // namespace passfuzz
