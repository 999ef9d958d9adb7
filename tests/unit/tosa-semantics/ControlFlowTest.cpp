//===- ControlFlowTest.cpp - TOSA ops that need a whole program -----------===//

#include "Interpret.h"

namespace passfuzz::test {

using testing::StartsWith;

static std::string branchOn(StringRef condition, StringRef type) {
  return evaluate(formatv(R"(
    func.func @f() -> tensor<i32> {{
      %given = "tosa.const"() <{{values = dense<{0}> : {1}}> : () -> {1}
      %c = tensor.cast %given : {1} to tensor<*xi1>
      %x = "tosa.const"() <{{values = dense<7> : tensor<i32>}> : () -> tensor<i32>
      %r = "tosa.cond_if"(%c, %x) ({{
      ^bb0(%a: tensor<i32>):
        %sum = tosa.add %a, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
        tosa.yield %sum : tensor<i32>
      }, {{
      ^bb0(%a: tensor<i32>):
        tosa.yield %a : tensor<i32>
      }) : (tensor<*xi1>, tensor<i32>) -> tensor<i32>
      return %r : tensor<i32>
    })",
                          condition, type));
}

TEST(TosaControlFlow, CondIf) {
  EXPECT_EQ(branchOn("true", "tensor<i1>"), "14");
  EXPECT_EQ(branchOn("false", "tensor<1x1xi1>"), "7");
  EXPECT_EQ(branchOn("true", "tensor<2xi1>"),
            "undefined: the condition has 2 elements, not 1");
}

/// Applies `body` to %x, from [3], while %x is below 20.
static std::string loop(StringRef body) {
  RunOptions options;
  options.limits = Limits::forFuzzing();
  return describe(run(formatv(R"(
    !t = tensor<?xi32>
    func.func @f() -> !t {{
      %limit = arith.constant dense<20> : tensor<1xi32>
      %three = arith.constant dense<3> : tensor<1xi32>
      %start = tensor.cast %three : tensor<1xi32> to !t
      %r = tosa.while_loop (%x = %start) : (!t) -> !t {{
        %more = tosa.greater %limit, %x : (tensor<1xi32>, !t) -> tensor<?xi1>
        tosa.yield %more : tensor<?xi1>
      } do {{
      ^bb0(%x: !t):
        %next = {0} : (!t, !t) -> !t
        tosa.yield %next : !t
      }
      return %r : !t
    })",
                              body),
                      options));
}

TEST(TosaControlFlow, WhileLoop) {
  EXPECT_EQ(loop("tosa.add %x, %x"), "24");
  EXPECT_EQ(loop("tosa.concat %x, %x {axis = 0 : i32}"),
            "undefined: a value that the body yields has shape [2], not [1]");
  EXPECT_THAT(loop("tosa.maximum %x, %x"), StartsWith("limit"));
}

/// Reads @v, writes `size` fives to it and reads it again.
static std::string useVariable(StringRef declaration, int size) {
  return evaluate(formatv(R"(
    {0}
    func.func @f() -> (tensor<2xi8>, tensor<2xi8>) {{
      %old = tosa.variable_read @v : tensor<2xi8>
      %fives = arith.constant dense<5> : tensor<{1}xi8>
      %value = tensor.cast %fives : tensor<{1}xi8> to tensor<?xi8>
      tosa.variable_write @v, %value : tensor<?xi8>
      %new = tosa.variable_read @v : tensor<2xi8>
      return %old, %new : tensor<2xi8>, tensor<2xi8>
    })",
                          declaration, size));
}

TEST(TosaControlFlow, Variables) {
  StringRef initialized = "tosa.variable @v = dense<[1, 2]> : tensor<2xi8>";
  EXPECT_EQ(useVariable(initialized, 2), "1 2 | 5 5");
  EXPECT_EQ(useVariable(initialized, 3),
            "undefined: shape [3] contradicts the declared type");
  EXPECT_EQ(useVariable("tosa.variable @v : tensor<2xi8>", 2),
            "undefined: variable 'v' is read before it is written");
}

TEST(TosaControlFlow, PoisonSpreadsOnlyToTheElementsThatUseIt) {
  auto element = [](int index) {
    return evaluate(formatv(R"(
      func.func @f() -> i32 {{
        %c0 = arith.constant 0 : index
        %at = arith.constant {0} : index
        %four = arith.constant 4 : i32
        %empty = tensor.empty() : tensor<2xi32>
        %x = tensor.insert %four into %empty[%c0] : tensor<2xi32>
        %sum = tosa.add %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
        %r = tensor.extract %sum[%at] : tensor<2xi32>
        return %r : i32
      })",
                            index));
  };
  EXPECT_EQ(element(0), "8");
  EXPECT_THAT(element(1), StartsWith("unwritten"));
}

TEST(TosaControlFlow, ApplyScaleTakesScalars) {
  auto scale = [](int shift) {
    return evaluate(formatv(R"(
      func.func @f() -> i32 {{
        %x = arith.constant 10 : i32
        %shift = arith.constant {0} : i8
        %r = tosa.apply_scale %x, %x, %shift {{rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
        return %r : i32
      })",
                            shift));
  };
  EXPECT_EQ(scale(3), "13");
  EXPECT_THAT(scale(64), StartsWith("poison: shift 64 is outside 0..63"));
}

} // namespace passfuzz::test
