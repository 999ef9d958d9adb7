//===- CoreFloatsTest.cpp - The sets of floats that core ops allow --------===//

#include "CoreExamples.h"

#include "passfuzz/semantics/Floats.h"

#include <algorithm>

namespace passfuzz::test {
namespace {

constexpr ScalarType f32 = {ScalarType::F32, 32};

/// The set of the first result of `ops`.
Scalar setOf(const Twine &ops, Rounding rounding = Rounding::Kept) {
  OwningModule module = programOf({ops.str()});
  Run run = interpret(module->lookupSymbol<func::FuncOp>("main"), {},
                      {.rounding = rounding});
  if (run.fault) {
    ADD_FAILURE() << describe(run);
    return Scalar::poison(0);
  }
  return run.results.front().elements.front();
}

std::string constant(StringRef name, double value, StringRef type = "f32") {
  return formatv("%{0} = arith.constant {1:e17} : {2}\n", name, value, type);
}

bool allows(const Scalar &set, double value) {
  return set.overlaps(Scalar::real(value));
}

TEST(CoreFloats, MathIsWithinAFewUlps) {
  Scalar set = setOf(constant("x", 1) + "%r = math.exp %x : f32");
  double ulp = floats::ulp(M_E, f32);
  EXPECT_EQ(set.low(), float(M_E) - 4 * ulp);
  EXPECT_EQ(set.high(), float(M_E) + 4 * ulp);
}

TEST(CoreFloats, MathHoldsWhatTheCLibraryComputes) {
  const std::pair<const char *, float (*)(float)> functions[] = {
      {"acos", acosf},   {"acosh", acoshf}, {"asin", asinf}, {"asinh", asinhf},
      {"atan", atanf},   {"atanh", atanhf}, {"cbrt", cbrtf}, {"cos", cosf},
      {"cosh", coshf},   {"erf", erff},     {"erfc", erfcf}, {"exp", expf},
      {"exp2", exp2f},   {"expm1", expm1f}, {"log", logf},   {"log10", log10f},
      {"log1p", log1pf}, {"log2", log2f},   {"sin", sinf},   {"sinh", sinhf},
      {"tan", tanf},     {"tanh", tanhf}};
  for (auto [name, function] : functions)
    for (float x : {-88.7f, -0.999f, 1e-40f, 0.3f, 1.5707964f, 9.25f, 3e38f}) {
      // The operand is inexact the second time.
      std::string ops =
          constant("x", x) + formatv("%y = math.{0} %x : f32\n", name).str();
      EXPECT_TRUE(allows(setOf(ops), function(x))) << ops;
      ops += formatv("%z = math.{0} %y : f32", name);
      EXPECT_TRUE(allows(setOf(ops), function(function(x)))) << ops;
    }
}

TEST(CoreFloats, Expm1AndLog1pKeepTheirDigitsNearZero) {
  for (StringRef name : {"expm1", "log1p"})
    EXPECT_FALSE(allows(
        setOf(constant("x", 1e-10) + "%r = math." + name + " %x : f32"), 0));
}

TEST(CoreFloats, ApproximationLoosensOnlyInexactFunctions) {
  std::string sinh = constant("x", 1e-3) + "%r = math.sinh %x : f32";
  float expanded = (expf(1e-3f) - expf(-1e-3f)) / 2;
  EXPECT_FALSE(allows(setOf(sinh), expanded));
  EXPECT_TRUE(allows(setOf(sinh, Rounding::Approximated), expanded));
  EXPECT_FALSE(allows(setOf(sinh, Rounding::Approximated), 1.01e-3));
  EXPECT_TRUE(setOf(constant("x", -0.5) + "%r = math.ceil %x : f32",
                    Rounding::Approximated)
                  .isExact());
}

TEST(CoreFloats, MultiplyAndAddFuseOnlyWhereAllowed) {
  // (1 + e)^2 - (1 + 2e) is e^2 if fused, and 0 if not.
  for (auto [type, e] : {std::pair("f32", 0x1p-13), {"f64", 0x1p-28}}) {
    auto ops = [&](StringRef flags) {
      return constant("x", 1 + e, type) + constant("y", 1 + 2 * e, type) +
             formatv("%p = arith.mulf %x, %x {1} : {0}\n"
                     "%r = arith.subf %p, %y {1} : {0}",
                     type, flags)
                 .str();
    };
    EXPECT_FALSE(allows(setOf(ops("")), e * e));
    for (Scalar set : {setOf(ops("fastmath<contract>")),
                       setOf(ops(""), Rounding::Approximated)})
      EXPECT_TRUE(allows(set, e * e) && allows(set, 0)) << type;
  }
}

TEST(CoreFloats, AContractedRoundTripMayNotRound) {
  Scalar set = setOf(constant("x", 257) + R"(
      %narrow = arith.truncf %x fastmath<contract> : f32 to bf16
      %r = arith.extf %narrow fastmath<contract> : bf16 to f32)");
  EXPECT_TRUE(allows(set, 256) && allows(set, 257));
}

TEST(CoreFloats, AContractedRoundTripMayCancelAcrossAnExactOne) {
  Scalar set = setOf(constant("x", 257) + R"(
      %narrow = arith.truncf %x fastmath<contract> : f32 to bf16
      %wide = arith.extf %narrow : bf16 to f32
      %same = arith.truncf %wide : f32 to bf16
      %r = arith.extf %same fastmath<contract> : bf16 to f32)");
  EXPECT_TRUE(allows(set, 256) && allows(set, 257));
  EXPECT_FALSE(allows(set, 258));
}

TEST(CoreFloats, MaxnumAndMinnumMayGiveEitherZero) {
  std::string zeros = constant("p", 0.0) + constant("n", -0.0);
  for (StringRef name : {"maxnumf", "minnumf"}) {
    Scalar mixed = setOf(zeros + "%r = arith." + name + " %p, %n : f32");
    EXPECT_TRUE(allows(mixed, 0.0) && allows(mixed, -0.0));
    EXPECT_TRUE(
        setOf(zeros + "%r = arith." + name + " %p, %p : f32").isExact());
  }
  EXPECT_FALSE(allows(setOf(zeros + "%r = arith.maximumf %n, %p : f32"), -0.0));
}

TEST(CoreFloats, AStepInsideASetIsOpen) {
  std::string one = constant("z", 0) + "%x = math.exp %z : f32\n";
  for (StringRef op : {"math.floor %x : f32", "arith.fptosi %x : f32 to i32",
                       "arith.bitcast %x : f32 to i32"})
    EXPECT_TRUE(setOf(one + "%r = " + op).isOpen()) << op.str();
  EXPECT_TRUE(setOf(one + "%r = math.round %x : f32").isExact());
}

TEST(CoreFloats, AConversionThatMayNotFitIsUndecided) {
  EXPECT_THAT(evaluate(R"(
    func.func @f() -> i8 {
      %x = arith.constant 7.0 : f32
      %y = math.exp2 %x : f32
      %r = arith.fptosi %y : f32 to i8
      return %r : i8
    })"),
              testing::StartsWith("undecided:"));
}

/// Each op that reduces the four f32 of `list` with `kind`, "add" or "mul".
std::vector<std::pair<std::string, Rounding>> reductions(StringRef kind,
                                                         StringRef list) {
  std::string common = formatv(
      R"(%s = arith.constant {1} : f32
         %xv = arith.constant dense<[{0}]> : vector<4xf32>
         %xt = arith.constant dense<[{0}]> : tensor<4xf32>
         %xm = bufferization.to_buffer %xt : tensor<4xf32> to memref<4xf32>
         %st = tensor.from_elements %s : tensor<f32>
      )",
      list, kind == "add" ? "0.0" : "1.0");
  std::string op = ("arith." + kind + "f").str();
  std::string load = "%x = memref.load %xm[%i] : memref<4xf32>\n";
  std::string step = "%n = " + op + " %a, %x : f32\n";
  return {{common + "%r = vector.reduction <" + kind.str() +
               ">, %xv : vector<4xf32> into f32",
           Rounding::Kept},
          {common + "%r = linalg.reduce { " + op +
               " } ins(%xt : tensor<4xf32>) outs(%st : tensor<f32>) dimensions "
               "= [0]",
           Rounding::Kept},
          {common + "%r = affine.parallel (%i) = (0) to (4) reduce (\"" +
               kind.str() + "f\") -> f32 {" + load + "affine.yield %x : f32 }",
           Rounding::Kept},
          {common +
               "%r = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%s) "
               "-> f32 {"
               "%y = memref.load %xm[%i] : memref<4xf32>\n"
               "scf.reduce(%y : f32) { ^bb0(%a: f32, %x: f32):" +
               step + "scf.reduce.return %n : f32 } }",
           Rounding::Kept},
          {common + "%r = affine.for %i = 0 to 4 iter_args(%a = %s) -> f32 {" +
               load + step + "affine.yield %n : f32 }",
           Rounding::Reassociated}};
}

TEST(CoreFloats, AReductionAllowsEveryOrder) {
  for (std::array<float, 4> terms : {std::array{-1e8f, 0.1f, 3.7f, 1e8f},
                                     {0.1f, 0.3f, 0.7f, 1.9f},
                                     {-3e38f, 1e-30f, 3e38f, 3e38f},
                                     {1e-30f, 1e-20f, 1e10f, 1e20f}})
    for (StringRef kind : {"add", "mul"})
      for (const auto &[ops, rounding] : reductions(
               kind, formatv("{0:$[, ]@[e9]}",
                             llvm::make_range(terms.begin(), terms.end()))
                         .str())) {
        Scalar set = setOf(ops, rounding);
        auto both = [&](float a, float b) {
          return kind == "add" ? a + b : a * b;
        };
        do {
          auto [a, b, c, d] = terms;
          EXPECT_TRUE(allows(set, both(both(both(a, b), c), d))) << ops;
          EXPECT_TRUE(allows(set, both(both(a, b), both(c, d)))) << ops;
        } while (std::next_permutation(terms.begin(), terms.end()));
      }
}

TEST(CoreFloats, AReductionThatNeverRoundsIsExact) {
  for (auto [kind, value] : {std::pair("add", 9.25), {"mul", -9.1875}})
    for (const auto &[ops, rounding] :
         reductions(kind, "0.25, -1.5, 7.0, 3.5")) {
      Scalar set = setOf(ops, rounding);
      EXPECT_TRUE(set.isExact()) << ops;
      EXPECT_EQ(set.asFloat(), value) << ops;
    }
}

TEST(CoreFloats, ASerialLoopKeepsItsOrderUnlessThePassMayChangeIt) {
  std::string loop = reductions("add", "0.1, 0.3, 0.7, 1.9").back().first;
  EXPECT_TRUE(setOf(loop).isExact());
  Scalar reordered = setOf(loop, Rounding::Reassociated);
  EXPECT_FALSE(reordered.isExact());
  EXPECT_FALSE(allows(reordered, 3.0001));
}

} // namespace
} // namespace passfuzz::test
