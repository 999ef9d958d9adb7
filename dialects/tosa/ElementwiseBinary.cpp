//===- ElementwiseBinary.cpp - Binary ops, comparisons and select ---------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"

#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

using FloatOperator = Scalar (*)(const Scalar &, const Scalar &);

static LogicalResult correctlyRounded(const Step &step, FloatOperator apply) {
  ScalarType type = step.resultType();
  return step.map(2, [&](const Scalar *x) {
    return settle(apply(flushed(x[0], type), flushed(x[1], type)), type);
  });
}

static LogicalResult addOrSubtract(const Step &step) {
  bool adds = isa<AddOp>(step.op);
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
        std::isinf(magnitude(y)) || x.low() < 0 ||
        (x.low() == 0 && y.low() <= 0))
      return step.in.undecided(step.op, "open-power",
                               "an operand may be outside its domain");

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
  bool rounds = cast<ArithmeticRightShiftOp>(step.op).getRound();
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

static LogicalResult runSelect(const Step &step) {
  step.noteResultOutside(movedTypes.listed);
  auto choose = [type = step.resultType()](const Scalar *x) {
    if (x[0].isPoison())
      return x[0];
    Scalar chosen = x[x[0].asBool() ? 1 : 2];
    if (x[0].isOpen())
      chosen = join(chosen, x[x[0].asBool() ? 2 : 1]);
    return chosen.isFloat() ? flushed(chosen, type) : chosen;
  };
  return step.map(3, choose, Step::OnPoison::Pass);
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Dims broadcastShape(const GraphWriter &graph, ArrayRef<Value> operands) {
  Dims shape(rankOf(operands.front()), 1);
  for (Value operand : operands)
    for (auto [d, size] : llvm::enumerate(graph.shapeOf(operand)))
      shape[d] = std::max(shape[d], size);
  return shape;
}

static Value emitBinary(GraphWriter &graph, StringRef name, Value a, Value b,
                        ArrayRef<NamedAttribute> attributes) {
  return graph.emit(name, {a, b}, elementOf(a), broadcastShape(graph, {a, b}),
                    attributes);
}

Value binary(GraphWriter &graph, StringRef name, Value a, Value b) {
  return emitBinary(graph, name, a, b, {});
}

Value compare(GraphWriter &graph, StringRef name, Value a, Value b) {
  return graph.emit(name, {a, b}, graph.builder.getI1Type(),
                    broadcastShape(graph, {a, b}));
}

Value select(GraphWriter &graph, Value condition, Value a, Value b) {
  return graph.emit("tosa.select", {condition, a, b}, elementOf(a),
                    broadcastShape(graph, {condition, a, b}));
}

/// `x` and a partner, in either order.
static std::pair<Value, Value> drawPair(GraphWriter &graph, Value x,
                                        Domain domain = {}) {
  Value y = graph.partner(x, domain);
  return graph.random.chance(0.35) ? std::pair(y, x) : std::pair(x, y);
}

static Value buildTotal(GraphWriter &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  return binary(graph, name, a, b);
}

static Value buildSum(GraphWriter &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x, isFloat(x) ? Domain() : Domain::modest());
  return binary(graph, name, a, b);
}

static Value buildExtremum(GraphWriter &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  return emitBinary(graph, name, a, b, graph.drawNanMode());
}

static Value buildComparison(GraphWriter &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  return compare(graph, name, a, b);
}

static Value buildSelect(GraphWriter &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  // Two partners that both widen `x` might disagree.
  llvm::SaveAndRestore fixed(graph.scope.mayWiden,
                             graph.scope.mayWiden &&
                                 graph.shapeOf(a) == graph.shapeOf(b));
  Type i1 = graph.builder.getI1Type();
  Value condition = graph.partner(x, i1);
  if (graph.policy.wants("select.negated", 0.2))
    condition = graph.emitLike("tosa.logical_not", condition);
  return select(graph, condition, a, b);
}

static Value buildShift(GraphWriter &graph, StringRef name, Value x) {
  int64_t width = elementOf(x).getIntOrFloatBitWidth();
  // Long shifts leave nothing of small values.
  int64_t longest = graph.random.chance(0.5) ? width - 1 : 7;
  Value amount = graph.partner(x, Domain::between(0, longest));
  if (name != "tosa.arithmetic_right_shift")
    return binary(graph, name, x, amount);
  return emitBinary(graph, name, x, amount,
                    graph.flagAttribute("round", graph.random.chance(0.5)));
}

static Value buildDivision(GraphWriter &graph, StringRef name, Value x) {
  Domain divisors =
      graph.random.pick({Domain::between(1, 9), Domain::between(1, 9),
                         Domain::between(-9, -1), Domain::between(1, 1 << 20)});
  // A tame argument is not zero, so it may be the divisor.
  if (graph.isArgument(x) && graph.random.chance(0.3))
    return binary(graph, name, graph.partner(x), x);
  return binary(graph, name, x, graph.partner(x, divisors));
}

static Value buildPower(GraphWriter &graph, StringRef name, Value x) {
  Type element = elementOf(x);
  // The base must be positive, and both operands finite.
  if (graph.random.chance(0.3))
    return binary(graph, name, graph.partner(x, Domain::between(1, 8)), x);
  if (!graph.isArgument(x) || graph.random.chance(0.3))
    x = clamp(graph, x, Scalar::real(0.125), number(element, 12));
  return binary(graph, name, x, graph.partner(x, Domain::between(-3, 7)));
}

static Value buildProduct(GraphWriter &graph, StringRef name, Value x) {
  Type element = elementOf(x), result = element;
  Type i8 = graph.builder.getI8Type();
  bool widens = typeBitOf(x) & (types::I8 | types::I16);
  if (widens)
    result = graph.builder.getI32Type();
  int64_t shift = 0;
  if (element.isInteger(32) && graph.policy.wants("attribute.shift", 0.45))
    shift = graph.random.chance(0.7) ? graph.random.between(1, 8)
                                     : graph.random.between(9, 63);

  Value a = x, b;
  if (shift > 0 && shift < 31 && graph.random.chance(0.2))
    b = graph.splat(element, graph.shapeOf(x), Scalar::integer(1 << shift));
  else
    std::tie(a, b) = drawPair(
        graph, x, shift > 0 && shift < 31 ? Domain::modest() : Domain());
  Value amount = shift > 0 && graph.policy.wants("operand.parameter", 0.15)
                     ? graph.operand(i8, {1}, Domain::between(0, 31))
                     : graph.parameter(i8, Scalar::integer(shift));
  return graph.emit(name, {a, b, amount}, result,
                    broadcastShape(graph, {a, b}));
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static LogicalResult completeSibling(OpBuilder &builder, OperationState &op) {
  if (op.name.getStringRef() == "tosa.mul")
    op.addOperands(makeZeroParameter(builder, builder.getI8Type()));
  else if (op.name.getStringRef() == "tosa.arithmetic_right_shift")
    op.addAttribute("round", builder.getBoolAttr(false));
  return success();
}

static void addHooks(Registry &registry) {
  for (OpModel *model : modelsOf<ArithmeticRightShiftOp, LogicalLeftShiftOp,
                                 LogicalRightShiftOp>(registry))
    model->repair = edit::fitShiftAmount;
  registry.model<IntDivOp>().repair = edit::fitDivisor;
  OpModel &product = registry.model<MulOp>().is(OpModel::AnyRank);
  product.firstParameter = 2;
  product.fixedTypeOperands = {2};

  registry.add<Siblings>({
      {{"tosa.add", "tosa.sub", "tosa.mul", "tosa.maximum", "tosa.minimum",
        "tosa.bitwise_xor", "tosa.bitwise_and", "tosa.bitwise_or",
        "tosa.intdiv", "tosa.arithmetic_right_shift", "tosa.logical_left_shift",
        "tosa.logical_right_shift"},
       onInt32,
       completeSibling},
      {{"tosa.bitwise_xor", "tosa.bitwise_and", "tosa.bitwise_or",
        "tosa.arithmetic_right_shift", "tosa.logical_left_shift",
        "tosa.logical_right_shift"},
       onNarrowIntegers,
       completeSibling},
      {{"tosa.add", "tosa.sub", "tosa.mul", "tosa.maximum", "tosa.minimum",
        "tosa.pow"},
       onFloats,
       completeSibling},
      {{"tosa.logical_xor", "tosa.logical_and", "tosa.logical_or"}, onBools},
      {{"tosa.greater", "tosa.greater_equal", "tosa.equal"}},
  });
}

void addElementwiseBinaryOps(Registry &registry) {
  constexpr Types numbers = {I32 | Floats, AllSigned};
  define(registry, "tosa.add", numbers, addOrSubtract);
  define(registry, "tosa.sub", numbers, addOrSubtract);
  define(registry, "tosa.mul", {Ints | Floats, AllSigned, true}, mul);
  define(registry, "tosa.intdiv", {I32, AllSignless}, intdiv);
  define(registry, "tosa.pow", {Floats, AllFloats}, pow);
  define(registry, "tosa.maximum", numbers, extremum<MaximumOp, Extremum::Max>);
  define(registry, "tosa.minimum", numbers, extremum<MinimumOp, Extremum::Min>);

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
  define(registry, "tosa.select", {Bool, Bool, true}, runSelect);

  constexpr unsigned plain = Recipe::Elementwise;
  constexpr unsigned closed = plain | Recipe::KeepsType;
  constexpr unsigned overflowing = closed | Recipe::Overflows;
  registry.add<Recipe>({
      {"tosa.add", 3, buildSum, types::Numbers, overflowing},
      {"tosa.sub", 2, buildSum, types::Numbers, overflowing},
      {"tosa.mul", 3.5, buildProduct, types::Numbers, plain},
      {"tosa.intdiv", 1, buildDivision, types::I32 | types::I64, closed},
      {"tosa.pow", 0.6, buildPower, types::Floats, overflowing},
      {"tosa.maximum", 1, buildExtremum, types::Numbers, closed},
      {"tosa.minimum", 1, buildExtremum, types::Numbers, closed},
      {"tosa.bitwise_and", 0.6, buildTotal, types::Integers, closed},
      {"tosa.bitwise_or", 0.6, buildTotal, types::Integers, closed},
      {"tosa.bitwise_xor", 0.6, buildTotal, types::Integers, closed},
      {"tosa.logical_and", 0.5, buildTotal, types::I1, closed},
      {"tosa.logical_or", 0.5, buildTotal, types::I1, closed},
      {"tosa.logical_xor", 0.5, buildTotal, types::I1, closed},
      {"tosa.logical_left_shift", 0.6, buildShift, types::Integers, closed},
      {"tosa.logical_right_shift", 0.6, buildShift, types::Integers, closed},
      {"tosa.arithmetic_right_shift", 0.9, buildShift, types::Integers, closed},
      {"tosa.equal", 0.9, buildComparison, types::Numbers, plain},
      {"tosa.greater", 0.9, buildComparison, types::Numbers, plain},
      {"tosa.greater_equal", 0.9, buildComparison, types::Numbers, plain},
      {"tosa.select", 1.8, buildSelect, types::Any, closed},
  });

  addHooks(registry);
}

} // namespace passfuzz::dialects::tosa
