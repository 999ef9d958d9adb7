//===- Float.cpp - Functions of floats ------------------------------------===//

#include "dialects/arith/generator/Operands.h"
#include "dialects/common/ElementRule.h"
#include "dialects/common/FloatRules.h"
#include "dialects/math/Families.h"
#include "passfuzz/OpModel.h"

namespace passfuzz::dialects::math {

using namespace common;
using namespace scalars;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

namespace {

/// How far from the true value an implementation may be. The dialect documents
/// no accuracy, so each bound is at least twice the worst error that glibc
/// lists for the function: in f64 our own value has that error too.
struct Accuracy {
  double ulps;
};

/// A function that only rises or only falls on `from..to` and is NaN elsewhere.
struct Monotone {
  StringRef name;
  double (*function)(double);
  Accuracy accuracy;
  double from = -INFINITY, to = INFINITY;
};

constexpr Monotone monotoneFunctions[] = {
    {"math.acos", std::acos, {4}, -1, 1},
    {"math.acosh", std::acosh, {6}, 1},
    {"math.asin", std::asin, {4}, -1, 1},
    {"math.asinh", std::asinh, {6}},
    {"math.atan", std::atan, {4}},
    {"math.atanh", std::atanh, {6}, -1, 1},
    {"math.cbrt", std::cbrt, {10}},
    {"math.erf", std::erf, {4}},
    {"math.erfc", std::erfc, {12}},
    {"math.exp", std::exp, {4}},
    {"math.exp2", std::exp2, {4}},
    {"math.log", std::log, {4}, -0.0},
    {"math.log10", std::log10, {6}, -0.0},
    {"math.log2", std::log2, {6}, -0.0},
    {"math.sinh", std::sinh, {6}},
    {"math.tanh", std::tanh, {6}},
    {"math.expm1", std::expm1, {4}},
    {"math.log1p", std::log1p, {4}, -1},
};

using E = const Element &;

} // namespace

static bool mayApproximate(const Element &e) {
  return permits(e.in.options().rounding, Rounding::Approximated) ||
         hasFastMath(e.op, arith::FastMathFlags::afn);
}

/// The results that are close enough to the true values in `exact`.
static Scalar near(const Element &e, const Scalar &exact, Accuracy accuracy) {
  double epsilon = floats::ulp(1, e.result);
  bool loose = mayApproximate(e);
  // Where a function crosses zero, the rounding of its operand decides how many
  // digits are right. A small operand has a small error.
  double operand = 0;
  if (loose) {
    e.in.tolerate("approximation");
    for (const Scalar &x : e.all())
      if (x.isFloat())
        operand = std::max(operand, std::min(floats::abs(x).high(), 1.0));
  }
  auto error = [&](double value) {
    double strict = accuracy.ulps * floats::ulp(value, e.result);
    if (!loose)
      return strict;
    // A formula that ends in exp magnifies its rounding errors by the size of
    // the exponent. That passes 2^-10 only in the 16-bit types.
    double size = std::abs(value);
    double magnified = epsilon * (8 + 2 * std::log(std::max(size, 1.0)));
    return strict + size * std::max(0x1p-10, magnified) +
           4 * epsilon * operand + e.result.leastNormal();
  };
  return roundResult(floats::widen(exact, error), e.result);
}

/// sin or cos, whose slope is at most 1.
static Scalar wave(const Element &e, double (*function)(double)) {
  Scalar value = Scalar::real(function(e.a().asFloat()));
  if (e.a().isExact())
    return near(e, value, {4});
  if (!isFinite(e.a()))
    return value.opened();
  double width = std::min(e.a().high() - e.a().low(), 2.0);
  return near(e, floats::widen(value, [&](double) { return width; }), {4});
}

static Scalar sine(const Element &e) { return wave(e, std::sin); }
static Scalar cosine(const Element &e) { return wave(e, std::cos); }

static Scalar tangent(const Element &e) {
  double low = e.a().low(), high = e.a().high();
  bool withinBranch = high - low < 1 && std::tan(low) <= std::tan(high);
  return near(e,
              image(e.a(), withinBranch,
                    [](ArrayRef<double> v) { return std::tan(v[0]); }),
              {4});
}

static Scalar arcTangent2(const Element &e) {
  bool withinQuadrant = !mayBeZero(e.a()) && !mayBeZero(e.b());
  return near(e,
              image(e.all(), withinQuadrant,
                    [](ArrayRef<double> v) { return std::atan2(v[0], v[1]); }),
              {6});
}

static Scalar power(const Scalar &base, const Scalar &exponent) {
  bool smooth = base.low() > 0 || (base.high() < 0 && exponent.isExact());
  return image({base, exponent}, smooth,
               [](ArrayRef<double> v) { return std::pow(v[0], v[1]); });
}

/// Repeated multiplication errs by up to an ulp per factor.
static Scalar integerPower(const Element &e) {
  Scalar exact = power(e.a(), Scalar::real(e.y()));
  double ulps = 4 * (std::abs(double(e.y())) + 1);
  if (e.b().isOpen() || ulps * floats::ulp(1, e.type) > 0.25)
    return floats::round(exact, e.type).opened();
  // A negative power is the reciprocal of a product that may have overflowed.
  Scalar result = near(e, exact, {ulps});
  if (e.y() < 0 && floats::abs(result).low() < e.type.leastNormal())
    return join(result, Scalar::range(0, -0.0, 0.0, false));
  return result;
}

static Scalar squareRoot(const Scalar &x) {
  return floats::monotone(x, [](double v) { return std::sqrt(v); }, -0.0);
}

static Scalar copySign(const Element &e) {
  Scalar positive = floats::abs(e.a()), negative = floats::negate(positive);
  bool nominallyNegative = std::signbit(e.b().asFloat()) && !e.b().isNaN();
  const Scalar &chosen = nominallyNegative ? negative : positive;
  // The sign of a NaN is not known.
  bool known = !e.b().mayBeNaN() &&
               std::signbit(e.b().low()) == std::signbit(e.b().high());
  return known ? chosen : join(join(chosen, positive), negative);
}

/// The documentation settles neither NaNs nor bounds in the wrong order.
static Scalar clamp(const Element &e) {
  Scalar result =
      floats::max(floats::min(e.a(), e.c(), floats::OnNaN::Propagate), e.b(),
                  floats::OnNaN::Propagate);
  if (result.mayBeNaN() || e.b().high() > e.c().low())
    return result.opened();
  return mayBeZero(e.b()) || mayBeZero(e.c()) ? withEitherZero(result) : result;
}

static Scalar rounded(const Element &e, double (*function)(double)) {
  return floats::step(roundResult(e.a(), e.type), function);
}

/// Whether the magnitude of the operand is in `from..to`.
static Scalar isWithin(const Element &e, double from, double to) {
  Scalar size = floats::abs(floats::round(e.a(), e.type));
  Scalar nominal =
      Scalar::boolean(size.asFloat() >= from && size.asFloat() <= to);
  bool never = size.isNaN() || size.high() < from || size.low() > to;
  bool always = !size.mayBeNaN() && size.low() >= from && size.high() <= to;
  return never || always ? nominal : nominal.opened();
}

constexpr NamedRule floatRules[] = {
    {"math.absf", [](E e) { return roundResult(floats::abs(e.a()), e.type); }},
    {"math.copysign", [](E e) { return roundResult(copySign(e), e.type); }},
    {"math.clampf", [](E e) { return roundResult(clamp(e), e.type); }},
    {"math.ceil", [](E e) { return rounded(e, std::ceil); }},
    {"math.floor", [](E e) { return rounded(e, std::floor); }},
    {"math.round", [](E e) { return rounded(e, std::round); }},
    {"math.roundeven", [](E e) { return rounded(e, std::nearbyint); }},
    {"math.trunc", [](E e) { return rounded(e, std::trunc); }},
    {"math.fma",
     [](E e) {
       return multiplyAdd(
           e.all(), e.type,
           mayApproximate(e) ||
               hasFastMath(e.op, arith::FastMathFlags::contract));
     }},
    {"math.sqrt",
     [](E e) {
       return hasFastMath(e.op, arith::FastMathFlags::afn)
                  ? near(e, squareRoot(e.a()), {0})
                  : roundResult(squareRoot(e.a()), e.type);
     }},
    {"math.rsqrt",
     [](E e) {
       return near(e, floats::div(Scalar::real(1), squareRoot(e.a())), {4});
     }},
    {"math.sin", sine},
    {"math.cos", cosine},
    {"math.tan", tangent},
    {"math.atan2", arcTangent2},
    {"math.cosh",
     [](E e) {
       return near(e,
                   floats::monotone(floats::abs(e.a()),
                                    [](double v) { return std::cosh(v); }),
                   {6});
     }},
    {"math.powf", [](E e) { return near(e, power(e.a(), e.b()), {4}); }},
    {"math.fpowi", integerPower},
    {"math.isnan",
     [](E e) { return floats::compare(e.a(), e.a(), {.unordered = true}); }},
    {"math.isinf", [](E e) { return isWithin(e, INFINITY, INFINITY); }},
    {"math.isfinite",
     [](E e) { return isWithin(e, 0, e.type.greatestFinite()); }},
    {"math.isnormal",
     [](E e) {
       return isWithin(e, e.type.leastNormal(), e.type.greatestFinite());
     }},
};

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// A function that is NaN below zero.
static Value writeOfPositive(ScalarWriter &s, StringRef name, Type type) {
  Value value = s.variable(type);
  return s.create(name,
                  s.random.chance(0.5) ? s.create("math.absf", value) : value);
}

/// A function that is NaN outside -1..1.
static Value writeOfFraction(ScalarWriter &s, StringRef name, Type type) {
  Value value = s.variable(type);
  return s.create(name, s.create("arith.divf", {value, s.number(type, 16)}));
}

static Value writeFloatPower(ScalarWriter &s, StringRef name, Type type) {
  Type exponentType = name == "math.fpowi" ? integerLike(s, type, 32) : type;
  Value base = s.variable(type);
  Value exponent = s.random.chance(0.5) && exponentType == type
                       ? s.operand(type, base)
                       : s.number(exponentType, s.random.between(-3, 5));
  return s.create(name, {base, exponent}, type);
}

void addFloatOps(Registry &registry) {
  addFloatRules(registry, floatRules);

  for (const Monotone &entry : monotoneFunctions)
    defineByRule(registry,
                 {entry.name, [&entry](E element) {
                    return applyFloatRule(element, [&](E e) {
                      if (entry.name == "math.expm1" &&
                          floats::abs(e.a()).low() < 1)
                        e.in.tolerate(smallExpm1);
                      return near(e,
                                  floats::monotone(e.a(), entry.function,
                                                   entry.from, entry.to),
                                  entry.accuracy);
                    });
                  }});

  registry.define("math.sincos", [](Interpreter &in, Operation *op) {
    auto setHalf = [&](Rule rule, unsigned result) {
      return succeeded(mapElements(
          in, op, [&](E e) { return applyFloatRule(e, rule); }, result));
    };
    return success(setHalf(sine, 0) && setHalf(cosine, 1));
  });

  registry.add<Recipe>({
      {"math.absf", 1, scalars::unary, types::Floats},
      {"math.copysign", 0.7, scalars::binary, types::Floats},
      {"math.fma", 0.7, scalars::ternary, types::Floats},
      {"math.ceil", 0.7, scalars::unary, types::Floats},
      {"math.floor", 0.7, scalars::unary, types::Floats},
      {"math.round", 0.7, scalars::unary, types::Floats},
      {"math.roundeven", 0.7, scalars::unary, types::Floats},
      {"math.trunc", 0.7, scalars::unary, types::Floats},
      {"math.sqrt", 0.5, writeOfPositive, types::Floats},
      {"math.rsqrt", 0.5, writeOfPositive, types::Floats},
      {"math.cbrt", 0.5, scalars::unary, types::Floats},
      {"math.exp", 0.5, scalars::unary, types::Floats},
      {"math.exp2", 0.5, scalars::unary, types::Floats},
      {"math.expm1", 0.5, scalars::unary, types::Floats},
      {"math.log", 0.5, writeOfPositive, types::Floats},
      {"math.log2", 0.5, writeOfPositive, types::Floats},
      {"math.log10", 0.5, writeOfPositive, types::Floats},
      {"math.log1p", 0.5, writeOfPositive, types::Floats},
      {"math.powf", 0.5, writeFloatPower, types::Floats},
      {"math.fpowi", 0.4, writeFloatPower, types::Floats},
      {"math.sin", 0.5, scalars::unary, types::Floats},
      {"math.cos", 0.5, scalars::unary, types::Floats},
      {"math.tan", 0.5, scalars::unary, types::Floats},
      {"math.asin", 0.5, writeOfFraction, types::Floats},
      {"math.acos", 0.5, writeOfFraction, types::Floats},
      {"math.atan", 0.5, scalars::unary, types::Floats},
      {"math.atan2", 0.5, scalars::binary, types::Floats},
      {"math.sinh", 0.5, scalars::unary, types::Floats},
      {"math.cosh", 0.5, scalars::unary, types::Floats},
      {"math.tanh", 0.5, scalars::unary, types::Floats},
      {"math.asinh", 0.5, scalars::unary, types::Floats},
      {"math.acosh", 0.5, writeOfPositive, types::Floats},
      {"math.atanh", 0.5, writeOfFraction, types::Floats},
      {"math.erf", 0.5, scalars::unary, types::Floats},
  });

  registry.add(Siblings{
      .names = {"math.exp", "math.exp2", "math.expm1", "math.log", "math.log2",
                "math.log1p", "math.rsqrt", "math.sin", "math.cos", "math.tanh",
                "math.sinh", "math.cosh", "math.asinh", "math.erf"}});
}

} // namespace passfuzz::dialects::math
