//===- ElementwiseBinary.cpp - Binary ops, comparisons and select ---------===//

#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Precision.h"

namespace passfuzz::spec {

using FloatOperator = Scalar (*)(const Scalar &, const Scalar &);

static LogicalResult correctlyRounded(const Step &step, FloatOperator apply) {
  ScalarType type = step.resultType();
  return step.map(2, [&](const Scalar *x) {
    return settle(apply(flushed(x[0], type), flushed(x[1], type)), type);
  });
}

static LogicalResult addOrSubtract(const Step &step) {
  bool adds = isa<tosa::AddOp>(step.op);
  ScalarType type = step.resultType();
  if (type.isFloat())
    return correctlyRounded(step, adds ? floats::add : floats::sub);
  return step.map(2, [&](const Scalar *x) {
    Calculation c(step);
    Wide a = c.read(x[0]), b = c.read(x[1]);
    return c.result(adds ? c.fit("sum", a + b, type)
                         : c.fit("difference", a - b, type),
                    type);
  });
}

static bool isExactly(const Scalar &x, int64_t value) {
  return !x.isOpen() && x.asInt() == value;
}

static LogicalResult mul(const Step &step) {
  ScalarType input = step.operand(0).type, type = step.resultType();
  if (step.operand(1).type != input ||
      (input.isFloat() ? input != type : type.isFloat()))
    return step.unsupportedTypes();
  step.noteResultOutside(I32 | Floats);
  FailureOr<Scalar> shift = step.single(2, "the shift");
  if (failed(shift))
    return failure();
  Calculation shared(step);
  int amount = shared.within("shift", shared.read(*shift), 0,
                             input == ScalarType::integer(32) ? 63 : 0);
  if (failed(shared.result(amount, ScalarType::integer(8))))
    return failure();

  if (type.isFloat()) {
    if (failed(step.in.concrete(step.op, *shift)))
      return failure();
    return correctlyRounded(step, floats::mul);
  }
  return step.map(2, [&](const Scalar *x) -> FailureOr<Scalar> {
    if (!shift->isPoison() && (isExactly(x[0], 0) || isExactly(x[1], 0)))
      return Scalar::integer(0);
    Calculation c = shared;
    Wide product = scale(c.read(x[0]), c.read(x[1]), amount);
    // Only a shifted product must fit; any other wraps.
    return c.result(amount ? c.fit("shifted product", product, input) : product,
                    type);
  });
}

static LogicalResult intdiv(const Step &step) {
  ScalarType type = step.resultType();
  auto divide = [&](const Scalar *x) -> FailureOr<Scalar> {
    FailureOr<int64_t> divisor = step.in.concrete(step.op, x[1]);
    if (failed(divisor))
      return failure();
    if (*divisor == 0)
      return step.undefined("the divisor is 0");
    // The least integer would trap.
    if (*divisor == -1 && failed(step.in.concrete(step.op, x[0])))
      return failure();
    Calculation c(step);
    return c.result(c.fit("quotient", c.read(x[0]) / *divisor, type), type);
  };
  return step.map(2, divide, Step::OnPoison::Pass);
}

/// The results for one base and one exponent that the specification allows.
static Scalar powAt(double x, double y, ScalarType type) {
  Scalar exact = Scalar::real(std::pow(x, y));
  if (x == 0 || y == 0)
    return settle(exact, type);
  double exponent = y * std::log(x);
  double exponentError = errorBound(exponent, 5.5, type, std::abs(0.55 * y));
  double units =
      (type.width >= 32 ? 3 : 1) + 2 * (std::abs(exponent) + exponentError);
  if (!std::isfinite(units + std::expm1(exponentError)))
    return floats::round(exact, type).opened();
  return settle(exact, type, [&](double result) {
    return result * std::expm1(exponentError) + errorBound(result, units, type);
  });
}

static LogicalResult pow(const Step &step) {
  ScalarType type = step.resultType();
  return step.map(2, [&](const Scalar *operands) -> FailureOr<Scalar> {
    Scalar x = operands[0], y = operands[1];
    for (auto [name, value] : {std::pair("base", x), std::pair("exponent", y)})
      if (value.low() == INFINITY || value.high() == -INFINITY)
        return step.undefined("{0} {1} is not finite", name, value.str(type));
    if (x.high() < 0)
      return step.undefined("base {0} is negative", x.str(type));
    if (x.high() == 0 && y.high() <= 0)
      return step.undefined("exponent {0} of base 0 is not positive",
                            y.str(type));

    if (x.mayBeNaN() || y.mayBeNaN() || std::isinf(magnitude(x)) ||
        std::isinf(magnitude(y)) || x.low() < 0)
      return step.in.undecided(step.op, "an operand may be outside its domain");

    Scalar all =
        Scalar::real(floats::round(std::pow(x.asFloat(), y.asFloat()), type));
    x = flushed(x, type);
    y = flushed(y, type);
    if (x.low() == 0 && y.low() <= 0)
      return all.opened();
    // y * log(x) has its extremes at the corners.
    for (double base : {x.low(), x.high()})
      for (double exponent : {y.low(), y.high()})
        all = join(all, powAt(base, exponent, type));
    return all;
  });
}

template <typename OpT, Extremum::Kind Kind>
static LogicalResult extremum(const Step &step) {
  Extremum choose = {Kind, step.resultType(), cast<OpT>(step.op).getNanMode()};
  return step.map(
      2, [&](const Scalar *x) { return choose.finish(choose(x[0], x[1])); });
}

/// An operand that is `absorbing` decides the result alone.
static Semantics bitwise(int64_t (*apply)(int64_t, int64_t),
                         std::optional<int64_t> absorbing = std::nullopt) {
  return [=](const Step &step) {
    return step.map(2, [&](const Scalar *x) {
      bool absorbed = absorbing && (isExactly(x[0], *absorbing) ||
                                    isExactly(x[1], *absorbing));
      return makeInteger(apply(x[0].asInt(), x[1].asInt()),
                         !absorbed && (x[0].isOpen() || x[1].isOpen()));
    });
  };
}

static LogicalResult shift(const Step &step,
                           function_ref<Wide(int64_t, int)> apply) {
  ScalarType type = step.resultType();
  return step.map(2, [&](const Scalar *x) {
    Calculation c(step);
    int amount = c.within("shift amount", c.read(x[1]), 0, type.width - 1);
    return c.result(apply(c.read(x[0]), amount), type);
  });
}

static LogicalResult arithmeticRightShift(const Step &step) {
  bool rounds = cast<tosa::ArithmeticRightShiftOp>(step.op).getRound();
  return shift(step, [&](int64_t value, int amount) {
    return rounds ? scale(value, 1, amount) : value >> amount;
  });
}

static LogicalResult logicalLeftShift(const Step &step) {
  return shift(step, [](int64_t value, int amount) {
    return uint64_t(value) << amount;
  });
}

static LogicalResult logicalRightShift(const Step &step) {
  ScalarType type = step.resultType();
  return shift(step, [&](int64_t value, int amount) {
    return type.asUnsigned(value) >> amount;
  });
}

static Semantics comparison(floats::Orderings accepted) {
  return [=](const Step &step) {
    ScalarType type = step.operand(0).type;
    return step.map(2, [&](const Scalar *x) {
      if (type.isFloat())
        return floats::compare(flushed(x[0], type), flushed(x[1], type),
                               accepted);
      int64_t a = x[0].asInt(), b = x[1].asInt();
      bool holds = a == b ? accepted.equal : a > b && accepted.greater;
      return makeInteger(-holds, x[0].isOpen() || x[1].isOpen());
    });
  };
}

static LogicalResult select(const Step &step) {
  step.noteResultOutside(movedTypes.listed);
  auto choose = [](const Scalar *x) {
    if (x[0].isPoison())
      return x[0];
    const Scalar &chosen = x[x[0].asBool() ? 1 : 2];
    return x[0].isOpen() ? join(chosen, x[x[0].asBool() ? 2 : 1]) : chosen;
  };
  return step.map(3, choose, Step::OnPoison::Pass);
}

void addElementwiseBinaryOps(Registry &registry) {
  constexpr Types numbers = {I32 | Floats, AllSigned};
  define(registry, "tosa.add", numbers, addOrSubtract);
  define(registry, "tosa.sub", numbers, addOrSubtract);
  define(registry, "tosa.mul", {Ints | Floats, AllSigned, true}, mul);
  define(registry, "tosa.intdiv", {I32, AllSignless}, intdiv);
  define(registry, "tosa.pow", {Floats, AllFloats}, pow);
  define(registry, "tosa.maximum", numbers,
         extremum<tosa::MaximumOp, Extremum::Max>);
  define(registry, "tosa.minimum", numbers,
         extremum<tosa::MinimumOp, Extremum::Min>);

  constexpr Types bits = {Ints, AllSignless | Unsigned}, bools = {Bool, Bool};
  Semantics both = bitwise([](int64_t a, int64_t b) { return a & b; }, 0);
  Semantics either = bitwise([](int64_t a, int64_t b) { return a | b; }, -1);
  Semantics differ = bitwise([](int64_t a, int64_t b) { return a ^ b; });
  define(registry, "tosa.bitwise_and", bits, both);
  define(registry, "tosa.bitwise_or", bits, either);
  define(registry, "tosa.bitwise_xor", bits, differ);
  define(registry, "tosa.logical_and", bools, both);
  define(registry, "tosa.logical_or", bools, either);
  define(registry, "tosa.logical_xor", bools, differ);
  define(registry, "tosa.arithmetic_right_shift", {Ints, AllSignless},
         arithmeticRightShift);
  define(registry, "tosa.logical_left_shift", bits, logicalLeftShift);
  define(registry, "tosa.logical_right_shift", bits, logicalRightShift);

  constexpr Types ordered = {I32 | Floats, AllSigned, true};
  define(registry, "tosa.equal", {I32 | Floats, AllTypes, true},
         comparison({.equal = true}));
  define(registry, "tosa.greater", ordered, comparison({.greater = true}));
  define(registry, "tosa.greater_equal", ordered,
         comparison({.equal = true, .greater = true}));
  define(registry, "tosa.select", {Bool, Bool, true}, select);
}

} // namespace passfuzz::spec
