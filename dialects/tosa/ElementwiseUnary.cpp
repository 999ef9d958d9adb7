//===- ElementwiseUnary.cpp - Unary ops and activations -------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

#include <cfloat>
#include <numbers>

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

using FloatFunction = Scalar (*)(const Scalar &x, ScalarType type);

static Semantics onFloats(FloatFunction function) {
  return [=](const Step &step) {
    ScalarType type = step.resultType();
    return step.map(
        1, [&](const Scalar *x) { return function(flushed(*x, type), type); });
  };
}

/// Whether `x` is a zero or an infinity, where results are tabulated.
static bool isTabulated(const Scalar &x) {
  return x.low() == x.high() && (x.low() == 0 || std::isinf(x.low()));
}

/// The results of a rising function of `x` with the error bound
/// `error(x, result)`.
static Scalar rising(const Scalar &x, ScalarType type,
                     double (*function)(double),
                     function_ref<double(double, double)> error) {
  Scalar image = floats::monotone(x, function);
  if (x.isNaN() || isTabulated(x))
    return settle(image, type);
  Scalar all = floats::round(image, type);
  for (double end : {x.low(), x.high()}) {
    // The bound is not defined at an infinity, but holds all the way to it.
    if (std::isinf(end))
      end = std::copysign(type.greatestFinite(), end);
    all = join(all, settle(Scalar::real(function(end)), type,
                           [&](double result) { return error(end, result); }));
  }
  return all;
}

static double expErrorBase(ScalarType type) { return type.width >= 32 ? 3 : 1; }

static Scalar exp(const Scalar &x, ScalarType type) {
  return rising(x, type, std::exp, [&](double at, double result) {
    return errorBound(result, expErrorBase(type) + 2 * std::abs(at), type);
  });
}

static Scalar sigmoid(const Scalar &x, ScalarType type) {
  return rising(
      x, type, [](double at) { return 1 / (1 + std::exp(-at)); },
      [&](double at, double result) {
        return errorBound(result, 2 * (1 + std::abs(at)), type);
      });
}

static Scalar tanh(const Scalar &x, ScalarType type) {
  return rising(x, type, std::tanh, [&](double at, double result) {
    return errorBound(result, 4 * (expErrorBase(type) + 2 * std::abs(at)), type,
                      0.5);
  });
}

static Scalar withinUlps(const Scalar &x, double ulps, ScalarType type) {
  return settle(x, type, [&](double result) {
    return result == 0 ? 0 : ulps * floats::ulp(result, type);
  });
}

static Scalar erf(const Scalar &x, ScalarType type) {
  return withinUlps(floats::monotone(x, [](double at) { return std::erf(at); }),
                    5, type);
}

static Scalar log(const Scalar &x, ScalarType type) {
  return settle(
      floats::monotone(
          x, [](double at) { return std::log(at); }, -0.0),
      type, [&](double result) { return errorBound(result, 5, type, 0.5); });
}

static Scalar reciprocal(const Scalar &x, ScalarType type) {
  return withinUlps(floats::div(Scalar::real(1), x), 1, type);
}

static Scalar rsqrt(const Scalar &x, ScalarType type) {
  Scalar root =
      floats::monotone(x, [](double at) { return std::sqrt(at); }, -0.0);
  return withinUlps(floats::div(Scalar::real(1), root), 2, type);
}

/// The results of sin or cos, whose derivative is `slope`.
static Scalar wave(const Scalar &x, ScalarType type, double (*function)(double),
                   double (*slope)(double), double error) {
  double nominal = function(x.asFloat()), from = x.low(), to = x.high();
  if (x.isNaN() || isTabulated(x))
    return settle(floats::monotone(x, function, -DBL_MAX, DBL_MAX), type);
  if (std::isinf(from) || std::isinf(to))
    return Scalar::openReal(floats::round(nominal, type));
  auto [low, high] = std::minmax({function(from), function(to)});
  bool spansHalfPeriod = to - from >= 3;
  if (spansHalfPeriod || (slope(from) > 0 && slope(to) < 0))
    high = 1;
  if (spansHalfPeriod || (slope(from) < 0 && slope(to) > 0))
    low = -1;
  return settle(Scalar::range(nominal, low, high, x.mayBeNaN()), type,
                [&](double) { return error; });
}

/// The error of sin and cos is relative to the argument, at half precision.
static double waveError(const Scalar &x, double base, ScalarType type) {
  double size = base + std::max(std::abs(x.low()), std::abs(x.high()));
  return std::ldexp(size, -(type.fractionBits() / 2));
}

static Scalar sin(const Scalar &x, ScalarType type) {
  return wave(x, type, std::sin, std::cos,
              std::max(2 * waveError(x, 0, type),
                       std::numbers::pi * type.leastNormal()));
}

static Scalar cos(const Scalar &x, ScalarType type) {
  return wave(
      x, type, std::cos, [](double at) { return -std::sin(at); },
      waveError(x, 1, type));
}

static Scalar ceil(const Scalar &x, ScalarType type) {
  return settle(floats::monotone(x, [](double at) { return std::ceil(at); }),
                type);
}

static Scalar floor(const Scalar &x, ScalarType type) {
  return settle(floats::monotone(x, [](double at) { return std::floor(at); }),
                type);
}

static LogicalResult abs(const Step &step) {
  ScalarType type = step.resultType();
  return step.map(1, [&](const Scalar *x) -> FailureOr<Scalar> {
    if (type.isFloat())
      return floats::abs(flushed(*x, type));
    Calculation c(step);
    Wide value = c.read(*x);
    return c.result(c.fit("absolute value", std::max(value, -value), type),
                    type);
  });
}

static LogicalResult negate(const Step &step) {
  FailureOr<int64_t> inputZero = step.zeroPoint(1);
  FailureOr<int64_t> outputZero =
      succeeded(inputZero) ? step.zeroPoint(2) : inputZero;
  if (failed(outputZero))
    return failure();
  ScalarType type = step.resultType();
  auto accumulator = ScalarType::integer(std::max<unsigned>(type.width, 32));
  return step.map(1, [&](const Scalar *x) -> FailureOr<Scalar> {
    if (type.isFloat())
      return settle(floats::negate(*x), type);
    Calculation c(step);
    Wide value = c.fit("negation", *inputZero - c.read(*x), accumulator);
    return c.result(
        std::clamp<Wide>(value + *outputZero, type.least(), type.greatest()),
        type);
  });
}

static LogicalResult invert(const Step &step) {
  return step.map(
      1, [](const Scalar *x) { return makeInteger(~x->asInt(), x->isOpen()); });
}

static LogicalResult clz(const Step &step) {
  ScalarType type = step.resultType();
  return step.map(1, [&](const Scalar *x) {
    int zeros = type.width - llvm::bit_width(type.asUnsigned(x->asInt()));
    return makeInteger(type.wrap(zeros), x->isOpen());
  });
}

static LogicalResult runClamp(const Step &step) {
  auto op = cast<ClampOp>(step.op);
  ScalarType type = step.resultType();
  // The verifier has checked the bounds' types and order, and that none is NaN.
  auto bound = [&](Attribute attribute) {
    if (auto real = dyn_cast<FloatAttr>(attribute))
      return Scalar::real(real.getValueAsDouble());
    return Scalar::integer(
        cast<IntegerAttr>(attribute).getValue().getSExtValue());
  };
  Scalar low = bound(op.getMinVal()), high = bound(op.getMaxVal());
  // The verifier, too, takes false to be less than true.
  bool isUnsigned = specTypeOf(op.getInput()) == Unsigned || type.width == 1;
  Extremum max = {Extremum::Max, type, op.getNanMode(), isUnsigned};
  Extremum min = {Extremum::Min, type, op.getNanMode(), isUnsigned};
  bool isConstant = !type.isFloat() && low.asInt() == high.asInt();
  return step.map(1, [&](const Scalar *x) {
    return isConstant ? low : min.finish(min(max(*x, low), high));
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Value clamp(GraphWriter &graph, Value x, Scalar low, Scalar high) {
  return graph.emitLike("tosa.clamp", x,
                        {{"min_val", toAttribute(low, elementOf(x))},
                         {"max_val", toAttribute(high, elementOf(x))},
                         graph.drawNanMode()});
}

static Value buildPlain(GraphWriter &graph, StringRef name, Value x) {
  return graph.emitLike(name, x);
}

/// For functions that turn every negative number into NaN.
static Value buildOnPositives(GraphWriter &graph, StringRef name, Value x) {
  if (!graph.isArgument(x) && graph.random.chance(0.6))
    x = graph.emitLike("tosa.abs", x);
  return graph.emitLike(name, x);
}

static Scalar drawBound(GraphWriter &graph, Type element) {
  Domain domain =
      graph.random.chance(0.7) ? Domain::between(-20, 20) : Domain();
  Scalar bound = graph.drawElement(element, domain);
  return bound.isFloat() && bound.isNaN() ? Scalar::real(0) : bound;
}

static Value buildClamp(GraphWriter &graph, StringRef name, Value x) {
  Type element = elementOf(x);
  if (graph.policy.wants("attribute.no-op", 0.15)) {
    if (!isFloat(x) || graph.random.chance(0.7))
      return clamp(graph, x, bottomOf(element), topOf(element));
    double greatest = ScalarType::of(element)->greatestFinite();
    return clamp(graph, x, Scalar::real(-greatest), Scalar::real(greatest));
  }
  Scalar low = drawBound(graph, element);
  Scalar high = drawBound(graph, element);
  if (isFloat(x) ? orderedBefore(high.asFloat(), low.asFloat())
                 : high.asInt() < low.asInt())
    std::swap(low, high);
  if (graph.random.chance(0.1))
    low = bottomOf(element);
  else if (graph.random.chance(0.1))
    high = topOf(element);
  return clamp(graph, x, low, high);
}

static Value buildNegate(GraphWriter &graph, StringRef name, Value x) {
  auto zeroPoint = [&] {
    if (typeBitOf(x) == types::I8 &&
        graph.policy.wants("operand.parameter", 0.08))
      return graph.operand(elementOf(x), {1});
    return graph.parameter(elementOf(x), drawZeroPoint(graph, x));
  };
  return graph.emitLike(name, {x, zeroPoint(), zeroPoint()});
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static LogicalResult completeSibling(OpBuilder &builder, OperationState &op) {
  if (op.name.getStringRef() == "tosa.negate")
    op.operands.append(
        2, makeZeroParameter(builder, getElementTypeOrSelf(op.operands[0])));
  return success();
}

static bool changeLimits(ClampOp op, Mutation &mutation) {
  Random &random = mutation.random;
  Type element = cast<TypedAttr>(op.getMinVal()).getType();
  if (!ScalarType::of(element))
    return false;
  ScalarType type = *ScalarType::of(element);
  Flavor flavor = random.pick({Flavor::Boundary, Flavor::Small});
  Scalar low = drawScalar(type, flavor, random);
  Scalar high = drawScalar(type, flavor, random);
  if (type.isFloat() ? low.asFloat() > high.asFloat()
                     : low.asInt() > high.asInt())
    std::swap(low, high);
  op.setMinValAttr(toAttribute(low, element));
  op.setMaxValAttr(toAttribute(high, element));
  return true;
}

static LogicalResult retypeLimits(ClampOp op, function_ref<Type(Type)> map) {
  for (StringAttr name : {op.getMinValAttrName(), op.getMaxValAttrName()}) {
    auto limit = op->getAttrOfType<TypedAttr>(name);
    if (Type from = limit.getType(), to = map(from); from != to) {
      Tensor converted =
          edit::conform({*ScalarType::of(from), {}, {toScalar(limit)}}, to);
      op->setAttr(name, toAttribute(converted.elements.front(), to));
    }
  }
  return success();
}

static void addHooks(Registry &registry) {
  registry.model<NegateOp>().is(OpModel::AnyRank).firstParameter = 1;
  registry.model<ClampOp>().mutateBy(Change::Attribute, changeLimits).retype =
      retypeLimits;
  registry.add<Siblings>({
      {{"tosa.abs", "tosa.negate", "tosa.bitwise_not", "tosa.clz",
        "tosa.identity"},
       onInt32,
       completeSibling},
      {{"tosa.bitwise_not", "tosa.negate", "tosa.identity"},
       onNarrowIntegers,
       completeSibling},
      {{"tosa.abs", "tosa.negate", "tosa.floor", "tosa.ceil", "tosa.identity",
        "tosa.reciprocal", "tosa.exp", "tosa.log", "tosa.rsqrt", "tosa.tanh",
        "tosa.sigmoid", "tosa.erf", "tosa.sin", "tosa.cos"},
       onFloats,
       completeSibling},
  });
}

void addElementwiseUnaryOps(Registry &registry) {
  constexpr std::pair<const char *, FloatFunction> functions[] = {
      {"tosa.ceil", ceil},
      {"tosa.cos", cos},
      {"tosa.erf", erf},
      {"tosa.exp", exp},
      {"tosa.floor", floor},
      {"tosa.log", log},
      {"tosa.reciprocal", reciprocal},
      {"tosa.rsqrt", rsqrt},
      {"tosa.sigmoid", sigmoid},
      {"tosa.sin", sin},
      {"tosa.tanh", tanh}};
  for (auto [name, function] : functions)
    define(registry, name, {Floats, AllFloats}, onFloats(function));

  define(registry, "tosa.abs", {I32 | Floats, AllSigned}, abs);
  define(registry, "tosa.bitwise_not", {Ints, AllSignless | Unsigned}, invert);
  define(registry, "tosa.clamp", {I8 | I16 | Floats, AllTypes}, runClamp);
  define(registry, "tosa.clz", {I32, AllSignless | Unsigned}, clz);
  define(registry, "tosa.logical_not", {Bool, Bool}, invert);
  define(registry, "tosa.negate", {Ints | Floats, AllSigned}, negate);

  constexpr unsigned closed = Recipe::Elementwise | Recipe::KeepsType;
  constexpr unsigned overflowing = closed | Recipe::Overflows;
  registry.add<Recipe>({
      {"tosa.abs", 1, buildPlain, types::Numbers, overflowing},
      {"tosa.negate", 1.5, buildNegate, types::Numbers, overflowing},
      {"tosa.clamp", 2.5, buildClamp, types::Numbers, closed},
      {"tosa.bitwise_not", 0.5, buildPlain, types::Integers, closed},
      {"tosa.clz", 0.5, buildPlain, types::Integers, closed},
      {"tosa.logical_not", 0.5, buildPlain, types::I1, closed},
      {"tosa.ceil", 0.6, buildPlain, types::Floats, closed},
      {"tosa.floor", 0.6, buildPlain, types::Floats, closed},
      {"tosa.reciprocal", 0.8, buildPlain, types::Floats, closed},
      {"tosa.rsqrt", 0.4, buildOnPositives, types::Floats, closed},
      {"tosa.log", 0.4, buildOnPositives, types::Floats, closed},
      {"tosa.exp", 0.4, buildPlain, types::Floats, closed},
      {"tosa.sin", 0.3, buildPlain, types::Floats, closed},
      {"tosa.cos", 0.3, buildPlain, types::Floats, closed},
      {"tosa.tanh", 0.3, buildPlain, types::Floats, closed},
      {"tosa.sigmoid", 0.3, buildPlain, types::Floats, closed},
      {"tosa.erf", 0.3, buildPlain, types::Floats, closed},
      {"tosa.identity", 0.4, buildPlain, types::Any,
       Recipe::Dynamic | Recipe::Pointwise | Recipe::KeepsType},
  });

  addHooks(registry);
}

} // namespace passfuzz::dialects::tosa
