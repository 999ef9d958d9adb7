//===- Float.cpp - The float ops and casts of arith -----------------------===//

#include "dialects/arith/Families.h"
#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/scalars/Operands.h"

namespace passfuzz::dialects::arith {

using namespace common;
using namespace common::scalars;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

using floats::OnNaN;

constexpr ScalarType f32 = {ScalarType::F32, 32};

/// Whether a product may be fused into a sum that uses it.
static bool mayFuse(const Element &e) {
  if (hasFastMath(e.op, FastMathFlags::contract))
    return true;
  return permits(e.in.options().rounding, Rounding::Approximated) &&
         llvm::any_of(e.op->getUsers(), llvm::IsaPred<AddFOp, SubFOp>);
}

/// Under `contract` it may cancel against a truncf, also one that other folds
/// bring next to it, and so give any value that rounds to its operand.
static Scalar extendFloat(const Element &e) {
  if (!hasFastMath(e.op, FastMathFlags::contract) || e.a().isNaN())
    return e.a();
  if (std::isinf(e.a().low()) || std::isinf(e.a().high()))
    return e.a().opened();
  return floats::widen(
      e.a(), [&](double end) { return floats::ulp(end, e.type) / 2; });
}

static Scalar multiply(const Element &e) {
  Scalar product = floats::mul(e.a(), e.b());
  Scalar rounded = roundResult(product, e.type);
  if (!mayFuse(e))
    return rounded;
  // A fused sum sees the product unrounded, which a double holds unless the
  // operands are doubles too.
  if (e.type.kind != ScalarType::F64 || product.isNaN())
    return join(rounded, product);
  double a = e.a().asFloat(), b = e.b().asFloat();
  bool isExact =
      product.isExact() &&
      (a == 0 || b == 0 ||
       (std::abs(a * b) > 0x1p-900 && std::fma(a, b, -(a * b)) == 0));
  if (isExact)
    return rounded;
  return Scalar::range(
      product.asFloat(), std::nextafter(product.low(), -INFINITY),
      std::nextafter(product.high(), INFINITY), product.mayBeNaN());
}

static Scalar divide(const Element &e) {
  Scalar quotient = roundResult(floats::div(e.a(), e.b()), e.type);
  if (!hasFastMath(e.op, FastMathFlags::arcp | FastMathFlags::afn))
    return quotient;
  // A product with the reciprocal, itself perhaps an estimate.
  Scalar reciprocal =
      floats::widen(floats::div(Scalar::real(1), e.b()),
                    [&](double end) { return 4 * floats::ulp(end, e.type); });
  return join(
      quotient,
      roundResult(floats::mul(e.a(), roundResult(reciprocal, e.type)), e.type));
}

static Scalar compare(const Element &e) {
  using enum CmpFPredicate;
  CmpFPredicate predicate = cast<CmpFOp>(e.op).getPredicate();
  auto among = [&](std::initializer_list<CmpFPredicate> predicates) {
    return predicate == AlwaysTrue || llvm::is_contained(predicates, predicate);
  };
  return floats::compare(
      e.a(), e.b(),
      {.less = among({OLT, OLE, ONE, ORD, ULT, ULE, UNE}),
       .equal = among({OEQ, OLE, OGE, ORD, UEQ, ULE, UGE}),
       .greater = among({OGT, OGE, ONE, ORD, UGT, UGE, UNE}),
       .unordered = among({UEQ, UGT, UGE, ULT, ULE, UNE, UNO})});
}

static double toDouble(APFloat value) {
  bool losesInfo = false;
  value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                &losesInfo);
  return value.convertToDouble();
}

static llvm::RoundingMode toLLVM(RoundingMode mode) {
  switch (mode) {
  case RoundingMode::to_nearest_even:
    return APFloat::rmNearestTiesToEven;
  case RoundingMode::downward:
    return APFloat::rmTowardNegative;
  case RoundingMode::upward:
    return APFloat::rmTowardPositive;
  case RoundingMode::toward_zero:
    return APFloat::rmTowardZero;
  case RoundingMode::to_nearest_away:
    return APFloat::rmNearestTiesToAway;
  }
  llvm_unreachable("unknown rounding mode");
}

static Scalar truncateFloat(const Element &e) {
  if (auto mode = cast<TruncFOp>(e.op).getRoundingmode())
    return roundResult(floats::monotone(e.a(),
                                        [&](double x) {
                                          APFloat value(x);
                                          bool losesInfo = false;
                                          value.convert(e.result.semantics(),
                                                        toLLVM(*mode),
                                                        &losesInfo);
                                          return toDouble(value);
                                        }),
                       e.result);
  // LLVM's run-time library may narrow in two steps, through f32.
  return join(roundResult(e.a(), e.result),
              roundResult(floats::round(e.a(), f32), e.result));
}

template <typename Int>
static Scalar integerToFloat(const Element &e, Int value) {
  if (e.result.kind == ScalarType::F64)
    return Scalar::real(double(value));
  Scalar single = Scalar::real(float(value));
  if (e.result.kind == ScalarType::F32)
    return single;
  APFloat direct(e.result.semantics());
  direct.convertFromAPInt(APInt(64, uint64_t(value)), std::is_signed_v<Int>,
                          APFloat::rmNearestTiesToEven);
  return join(Scalar::real(toDouble(direct)), floats::round(single, e.result));
}

/// The result type holds the integers from `least` up to but not `end`.
static Scalar floatToInteger(const Element &e, double least, double end) {
  double low = std::trunc(e.a().low()), high = std::trunc(e.a().high());
  if (e.a().isNaN() || high < least || low >= end)
    return e.poison(formatv("{0} does not fit in {1} i{2}", e.a().str(e.type),
                            least < 0 ? "a signed" : "an unsigned",
                            unsigned(e.result.width)));
  double nominal = std::trunc(e.a().asFloat());
  Scalar result = e.wrap(nominal >= least && nominal < end ? Wide(nominal) : 0);
  return low == high && !e.a().mayBeNaN() ? result : result.opened();
}

/// All NaNs are one value here, so the bits of one are not known.
static Scalar bitcast(const Element &e) {
  Scalar result = Scalar::fromBits(e.a().toBits(e.type), e.result);
  bool known = e.a().isExact() && !(e.type.isFloat() && e.a().mayBeNaN());
  return known ? result : result.opened();
}

namespace {

using E = const Element &;

constexpr NamedRule rules[] = {
    {"arith.addf",
     [](E e) { return roundResult(floats::add(e.a(), e.b()), e.type); }},
    {"arith.subf",
     [](E e) { return roundResult(floats::sub(e.a(), e.b()), e.type); }},
    {"arith.mulf", multiply},
    {"arith.divf", divide},
    {"arith.remf",
     [](E e) {
       return roundResult(
           image(e.all(), false,
                 [](ArrayRef<double> v) { return std::fmod(v[0], v[1]); }),
           e.type);
     }},
    {"arith.negf",
     [](E e) { return roundResult(floats::negate(e.a()), e.type); }},
    {"arith.maximumf",
     [](E e) {
       return roundResult(floats::max(e.a(), e.b(), OnNaN::Propagate), e.type);
     }},
    {"arith.minimumf",
     [](E e) {
       return roundResult(floats::min(e.a(), e.b(), OnNaN::Propagate), e.type);
     }},
    {"arith.maxnumf",
     [](E e) { return roundResult(maxNumber(e.a(), e.b()), e.type); }},
    {"arith.minnumf",
     [](E e) { return roundResult(minNumber(e.a(), e.b()), e.type); }},
    {"arith.cmpf", compare},
    {"arith.extf", extendFloat},
    {"arith.truncf", truncateFloat},
    {"arith.fptosi",
     [](E e) {
       double end = std::ldexp(1, e.result.width - 1);
       return floatToInteger(e, -end, end);
     }},
    {"arith.fptoui",
     [](E e) { return floatToInteger(e, 0, std::ldexp(1, e.result.width)); }},
    {"arith.bitcast", bitcast},
    {"tensor.bitcast", bitcast},
};

} // namespace

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeFromFloat(ScalarWriter &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  return s.create(name, tame(s, shapedLike(type, s.drawFloatType())), type);
}

static Value writeFromInteger(ScalarWriter &s, StringRef name, Type type) {
  unsigned width = s.random.pick({1, 8, 16, 32, 32, 64});
  return s.create(name, subject(s, integerLike(s, type, width)), type);
}

static Value writeBitcast(ScalarWriter &s, StringRef name, Type type) {
  return s.create(name, s.variable(integerLike(s, type, widthOf(type))), type);
}

void addFloatOps(Registry &registry) {
  addFloatRules(registry, rules);
  addIntegerRules(
      registry,
      {{"arith.sitofp", [](E e) { return integerToFloat(e, e.x()); }},
       {"arith.uitofp", [](E e) { return integerToFloat(e, e.ux()); }}});

  registry.add<Recipe>({
      {"arith.fptosi", 0.4, writeFromFloat, types::Integers},
      {"arith.fptoui", 0.3, writeFromFloat, types::Integers},
      {"arith.addf", 4, scalars::binary, types::Floats},
      {"arith.subf", 3, scalars::binary, types::Floats},
      {"arith.mulf", 4, scalars::binary, types::Floats},
      {"arith.divf", 2, scalars::binary, types::Floats},
      {"arith.remf", 0.7, scalars::binary, types::Floats},
      {"arith.negf", 1.5, scalars::unary, types::Floats},
      {"arith.maximumf", 1.2, scalars::binary, types::Floats},
      {"arith.minimumf", 1.2, scalars::binary, types::Floats},
      {"arith.maxnumf", 1.2, scalars::binary, types::Floats},
      {"arith.minnumf", 1.2, scalars::binary, types::Floats},
      {"arith.sitofp", 0.7, writeFromInteger, types::Floats},
      {"arith.uitofp", 0.7, writeFromInteger, types::Floats},
      {"arith.bitcast", 0.3, writeBitcast, types::Floats},
  });
}

} // namespace passfuzz::dialects::arith
