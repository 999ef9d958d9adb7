//===- SetsTest.cpp - Sets of floats, and drawn inputs --------------------===//

#include "Interpret.h"
#include "passfuzz/semantics/Floats.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::test {
namespace {

constexpr ScalarType f16{ScalarType::F16, 16}, bf16{ScalarType::BF16, 16},
    f32{ScalarType::F32, 32};

TEST(Scalar, ZerosDifferAndNaNsDoNot) {
  EXPECT_FALSE(Scalar::real(0.0).overlaps(Scalar::real(-0.0)));
  EXPECT_TRUE(Scalar::range(0, -0.0, 0.0, false).overlaps(Scalar::real(-0.0)));
  EXPECT_TRUE(Scalar::real(NAN).overlaps(Scalar::fromBits(0xFFC00001, f32)));
  EXPECT_FALSE(Scalar::real(NAN).overlaps(Scalar::real(INFINITY)));
  EXPECT_FALSE(
      Scalar::real(1).overlaps(Scalar::real(std::nextafter(1.0, 2.0))));
  EXPECT_TRUE(Scalar::openInteger(3).overlaps(Scalar::integer(4)));
  EXPECT_FALSE(Scalar::poison(0).overlaps(Scalar::openInteger(0)));
}

TEST(Scalar, PrintsEveryDigitThatMatters) {
  EXPECT_EQ(Scalar::fromBits(0x3EFFFFFF, f32).str(f32), "0.49999997");
  EXPECT_EQ(Scalar::real(-0.0).str(f32), "-0.0");
  EXPECT_EQ(Scalar::boolean(true).str(ScalarType::integer(1)), "1");
}

TEST(Floats, RoundingAgreesWithAPFloat) {
  Random random(1);
  for (ScalarType type : {f16, bf16}) {
    for (int draw = 0; draw < 5000; ++draw) {
      // Few bits, so that ties are common.
      double mantissa = random.between(-8192, 8192);
      Scalar value = Scalar::real(
          std::ldexp(mantissa, type == f16 ? random.between(-40, 6)
                                           : random.between(-150, 118)));
      ASSERT_TRUE(floats::round(value, type)
                      .overlaps(Scalar::fromBits(value.toBits(type), type)))
          << value.asFloat();
    }
  }
}

/// A set with boundary ends, and some of its members.
std::pair<Scalar, SmallVector<double>> drawSet(Random &random) {
  SmallVector<double> members;
  for (int count = random.between(1, 4); count > 0; --count)
    members.push_back(
        drawScalar(f32, random.pick({Flavor::Boundary, Flavor::Small}), random)
            .asFloat());
  Scalar set = Scalar::real(members.front());
  for (double member : members)
    set = join(set, Scalar::real(member));
  return {set, members};
}

// A set that misses a possible result would make a sound pass look wrong.
TEST(Floats, ASetHoldsTheResultOfEveryMember) {
  using namespace floats;
  using Operation = Scalar (*)(const Scalar &, const Scalar &);
  const Operation operations[] = {
      add,
      sub,
      mul,
      floats::div,
      [](const Scalar &a, const Scalar &b) {
        return max(a, b, OnNaN::Propagate);
      },
      [](const Scalar &a, const Scalar &b) { return min(a, b, OnNaN::Ignore); },
      [](const Scalar &a, const Scalar &b) {
        return compare(a, b, {.less = true, .unordered = true});
      },
      [](const Scalar &a, const Scalar &b) {
        return compare(a, b, {.equal = true});
      },
      [](const Scalar &a, const Scalar &) { return floats::abs(a); },
      [](const Scalar &a, const Scalar &) {
        return monotone(a, [](double x) { return std::sqrt(x); }, 0);
      },
      [](const Scalar &a, const Scalar &) {
        return step(a, [](double x) { return std::floor(x); });
      }};
  Random random(2);
  for (int draw = 0; draw < 2000; ++draw) {
    auto [a, xs] = drawSet(random);
    auto [b, ys] = drawSet(random);
    for (auto [number, operation] : llvm::enumerate(operations))
      for (double x : xs)
        for (double y : ys)
          ASSERT_TRUE(operation(a, b).overlaps(
              operation(Scalar::real(x), Scalar::real(y))))
              << "operation " << number << " on " << x << ", " << y;
  }
}

TEST(Floats, OnlyAStraddledStepIsOpen) {
  auto floor = [](double x) { return std::floor(x); };
  EXPECT_EQ(floats::step(Scalar::range(2.5, 2.1, 2.9, false), floor).str(f32),
            "2.0");
  EXPECT_TRUE(floats::step(Scalar::range(2, 1.9, 2.1, false), floor).isOpen());
  EXPECT_TRUE(floats::div(Scalar::real(1), Scalar::range(0, -0.0, 0.0, false))
                  .isOpen());
  EXPECT_TRUE(floats::compare(Scalar::range(1, 0.9, 1.1, false),
                              Scalar::real(2), {.less = true})
                  .isExact());
}

TEST(Inputs, OnlyTheArgumentsBehindAFaultAreTamed) {
  OwningModule module = parse(
      R"(func.func @f(%x: i32, %by: i32, %y: tensor<8xf32>, %n: index) -> (i32, tensor<8xf32>, index) {
      %one = arith.constant 1 : i32
      %s = arith.shli %one, %by : i32
      %r = arith.xori %s, %x : i32
      return %r, %y, %n : i32, tensor<8xf32>, index
    })");
  bool sawLarge = false, sawNaN = false;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    std::vector<Trial> trials =
        drawTrials(findEntries(*module).front(), seed, {});
    ASSERT_EQ(trials.size(), inputsPerProgram);
    for (const Trial &trial : trials) {
      EXPECT_FALSE(trial.reference.fault);
      EXPECT_THAT(trial.input[3].elements[0].asInt(),
                  ::testing::AllOf(::testing::Ge(-3), ::testing::Le(12)));
      sawLarge |= trial.input[0].elements[0].asInt() >= INT32_MAX - 1;
      sawNaN |=
          llvm::any_of(trial.input[2].elements,
                       [](const Scalar &element) { return element.isNaN(); });
    }
  }
  EXPECT_TRUE(sawLarge);
  EXPECT_TRUE(sawNaN);
}

} // namespace
} // namespace passfuzz::test
