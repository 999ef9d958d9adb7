//===- PrecisionTest.cpp - The sets of floats that TOSA ops allow ---------===//

#include "Examples.h"

namespace passfuzz::test {

static Scalar allowed(const Example &example) {
  Run outcome = run(example);
  EXPECT_FALSE(outcome.fault) << describe(outcome);
  return outcome.fault ? Scalar() : outcome.results[0].elements[0];
}

TEST(TosaPrecision, ConstIdentityAndSelectMayFlushASubnormal) {
  for (StringRef op :
       {R"("tosa.const"() <{values = dense<0x1> : tensor<f32>}> : ())",
        "tosa.identity %x : (tensor<f32>)",
        "tosa.select %c, %x, %x : (tensor<i1>, tensor<f32>, tensor<f32>)"}) {
    auto outcome = run(R"(func.func @main() -> tensor<f32> {
      %c = arith.constant dense<true> : tensor<i1>
      %x = arith.constant dense<0x1> : tensor<f32>
      %r = )" + op + R"( -> tensor<f32>
      return %r : tensor<f32>
    })");
    ASSERT_FALSE(outcome.fault) << describe(outcome);
    const Scalar &result = outcome.results[0].elements[0];
    EXPECT_EQ(result.low(), 0) << op.str();
    EXPECT_EQ(result.high(), 0x1p-149) << op.str();
  }
}

TEST(TosaPrecision, ErrorBoundsAreThoseOfTheSpecification) {
  constexpr double unit = 0x1p-23, e = 2.718281828459045;
  const struct {
    Example example;
    double value, error;
  } bounds[] = {
      {{"exp", "f32 1", "f32"}, e, 5 * unit * e},
      {{"log", "f32 1", "f32"}, 0, 0.5 * unit},
      {{"sigmoid", "f32 3", "f32"}, 0.9525741268, 8 * unit * 0.9525741268},
      {{"tanh", "f32 1", "f32"}, 0.7615941560, 20 * unit * 0.7615941560},
      {{"erf", "f32 1", "f32"}, 0.8427007929, 2.5 * unit},
      {{"sin", "f32 1", "f32"}, 0.8414709848, 0x1p-10},
      {{"cos", "f32 3", "f32"}, -0.9899924966, 0x1p-9},
      {{"reciprocal", "f32 0.8", "f32"}, 1.25, unit},
      {{"rsqrt", "f32 0.64", "f32"}, 1.25, 2 * unit},
      // 5.5 * ln 3 units for the logarithm, 3 + 2 * ln 3 for the exponential.
      {{"pow", "f32 3; f32 1", "f32"}, 3, 3 * 11.24 * unit},
      // KS = 3, so ABS_BOUND is 8 half units of the sum of magnitudes.
      {{"reduce_sum axis = 0 : i32", "3xf32 8 -8 1", "1xf32"},
       1,
       4 * unit * 17},
      {{"reduce_product axis = 0 : i32", "6xf32 3 1", "1xf32"},
       3,
       3 * unit * 3},
      {{"resize mode = BILINEAR",
        "1x1x2x1xf32 1 100; shape 1 1 1 1; shape 0 0; shape 0 0",
        "1x1x2x1xf32"},
       1,
       0.6},
  };
  for (const auto &[example, value, error] : bounds) {
    SCOPED_TRACE(example.op);
    Scalar set = allowed(example);
    double rounding = std::abs(value) * unit / 2 + error / 100;
    EXPECT_NEAR(set.low(), value - error, rounding);
    EXPECT_NEAR(set.high(), value + error, rounding);
    EXPECT_FALSE(set.mayBeNaN());
  }
}

TEST(TosaPrecision, SetsHaveExactlyTheseEnds) {
  const struct {
    Example example;
    double low, high;
  } sets[] = {
      {{"add", "f16 2048; f16 3", "f16"}, 2052, 2052},
      {{"sub", "f32 1; f32 1", "f32"}, -0.0, 0.0},
      {{"abs", "f32 -0", "f32"}, 0.0, 0.0},
      {{"exp", "f32 -0..0", "f32"}, 1, 1},
      {{"floor", "f32 0.9..1.1", "f32"}, -0.0, 1},
      // A subnormal input or result may be flushed.
      {{"mul", "f16 0x1p-20; f16 1024; 1xi8 0", "f16"}, -0.0, 0x1p-10},
      {{"mul", "f16 0x1p-10; f16 0x1p-10; 1xi8 0", "f16"}, -0.0, 0x1p-20},
      // A narrowing cast may round toward zero.
      {{"cast", "f32 -259", "bf16"}, -260, -258},
      {{"cast", "f32 257", "bf16"}, 256, 256},
      {{"cast", "f32 65530", "f16"}, 65504, INFINITY},
      {{"cast", "i8 ?", "f32"}, -128, 127},
      {{"reverse axis = 0 : i32", "1xf32 0x1p-140", "1xf32"},
       0x1p-140,
       0x1p-140},
  };
  for (const auto &[example, low, high] : sets) {
    SCOPED_TRACE(formatv("{0} on {1}", example.op, example.operands).str());
    Scalar set = allowed(example);
    EXPECT_EQ(set.low(), low);
    EXPECT_EQ(std::signbit(set.low()), std::signbit(low));
    EXPECT_EQ(set.high(), high);
  }
}

TEST(TosaPrecision, AWaveReachesItsCrestInsideASet) {
  EXPECT_GE(allowed({"sin", "f32 1..2", "f32"}).high(), 1);
  EXPECT_LE(allowed({"cos", "f32 2..4", "f32"}).low(), -1);
}

TEST(TosaPrecision, APartialProductMayRoundAsASubnormal) {
  // 7.5 least subnormals round to 8, so the pseudocode gives 60 and not 56.25.
  Scalar set = allowed(
      {"reduce_product axis = 0 : i32", "3xf32 0x1p-149 7.5 7.5", "1xf32"});
  EXPECT_GE(set.high(), 60 * 0x1p-149);
  EXPECT_LT(set.high(), 0x1p-140);
}

TEST(TosaPrecision, IntermediatesMayBeWider) {
  auto outcome = run(R"(
    func.func @f() -> tensor<f16> {
      %big = arith.constant dense<2048.0> : tensor<f16>
      %one = arith.constant dense<1.0> : tensor<f16>
      %sum = tosa.add %big, %one : (tensor<f16>, tensor<f16>) -> tensor<f16>
      %r = tosa.sub %sum, %big : (tensor<f16>, tensor<f16>) -> tensor<f16>
      return %r : tensor<f16>
    })");
  ASSERT_EQ(describe(outcome), "0.0");
  EXPECT_EQ(outcome.results[0].elements[0].high(), 1);
}

TEST(TosaTypes, ThoseThatTheSpecificationDoesNotListAreNoted) {
  EXPECT_FALSE(run({"add", "i32 1; i32 1", "i32"}).outsideSpec);
  EXPECT_TRUE(run({"add", "i8 1; i8 1", "i8"}).outsideSpec);
  EXPECT_TRUE(run({"exp", "f64 1", "f64"}).outsideSpec);
  EXPECT_FALSE(run({"mul", "i8 1; i8 1; 1xi8 0", "i32"}).outsideSpec);
  EXPECT_TRUE(run({"mul", "i8 1; i8 1; 1xi8 0", "i8"}).outsideSpec);
  EXPECT_FALSE(run({"cast", "i1 1", "i8"}).outsideSpec);
  EXPECT_TRUE(run({"cast", "f32 1", "i1"}).outsideSpec);
}

} // namespace passfuzz::test
