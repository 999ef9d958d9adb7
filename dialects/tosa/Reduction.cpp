//===- Reduction.cpp - Reductions along an axis ---------------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"

#include <cfloat>

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// The elements along the axis: never none, never poison, and flushed.
using Line = ArrayRef<Scalar>;

static LogicalResult reduce(const Step &step,
                            function_ref<FailureOr<Scalar>(Line)> combine) {
  const Tensor &input = step.operand(0);
  int64_t axis = step.op->getAttrOfType<IntegerAttr>("axis").getInt();
  if (failed(step.requireAxis(axis, input)) ||
      failed(step.charge(input.shape, 1)))
    return failure();
  Dims shape = input.shape;
  if (isa<ArgMaxOp>(step.op))
    shape.erase(shape.begin() + axis);
  else
    shape[axis] = 1;

  int64_t stride = rowMajorStrides(input.shape)[axis], count = 0;
  std::vector<Scalar> line(input.shape[axis]);
  return step.produce(shape, [&](ArrayRef<int64_t>) -> FailureOr<Scalar> {
    int64_t start = count / stride * stride * line.size() + count % stride;
    ++count;
    for (auto [i, element] : llvm::enumerate(line)) {
      element = input.elements[start + i * stride];
      if (element.isPoison())
        return element;
      if (element.isFloat())
        element = flushed(element, input.type);
    }
    return combine(line);
  });
}

/// One element that is `decisive` decides the result.
static Semantics logical(bool decisive) {
  return [=](const Step &step) {
    return reduce(step, [&](Line line) {
      bool nominal = !decisive, open = false;
      for (const Scalar &x : line) {
        if (x.asBool() == decisive && !x.isOpen())
          return x;
        nominal = x.asBool() == decisive ? decisive : nominal;
        open |= x.isOpen();
      }
      return makeInteger(-nominal, open);
    });
  };
}

template <typename OpT, Extremum::Kind Kind>
static LogicalResult extremum(const Step &step) {
  Extremum choose = {Kind, step.resultType(), cast<OpT>(step.op).getNanMode()};
  return reduce(step, [&](Line line) {
    return choose.finish(
        llvm::accumulate(line.drop_front(), line.front(), choose));
  });
}

static LogicalResult sum(const Step &step) {
  ScalarType type = step.resultType();
  ScalarType accumulator =
      type.kind == ScalarType::BF16 ? ScalarType{ScalarType::F32, 32} : type;
  return reduce(step, [&](Line line) -> FailureOr<Scalar> {
    if (type.isFloat()) {
      DotProduct::Rule rule = {type, accumulator, type, int64_t(line.size())};
      DotProduct dot(rule);
      for (const Scalar &x : line)
        dot.add(x, Scalar::real(1));
      return dot.result();
    }
    Calculation c(step);
    Wide total = 0;
    for (const Scalar &x : line)
      total = c.fit("sum", total + c.read(x), type);
    return c.result(total, type);
  });
}

/// The specification's bound ignores the range of partial products, although
/// its pseudocode keeps them in `type`. So these may overflow or underflow.
static Scalar floatProduct(Line line, ScalarType type) {
  Scalar exact = Scalar::real(1);
  double largest = 1, smallest = 1;
  for (const Scalar &x : line) {
    if (x.isNaN())
      return x;
    exact = floats::mul(exact, x);
    largest *= std::max(1.0, floats::abs(x).high());
    smallest *= std::min(1.0, floats::abs(x).low());
  }
  double growth = std::expm1(
      line.size() * std::log1p(std::ldexp(1, -1 - type.fractionBits())));
  bool mayOverflow = largest * (1 + growth) > type.greatestFinite();
  bool mayUnderflow = smallest < type.leastNormal() * (1 + growth);
  if (mayOverflow && mayUnderflow)
    return floats::round(exact, type).opened();
  if (mayOverflow)
    exact = join(exact, floats::mul(exact, Scalar::real(INFINITY)));
  if (mayUnderflow)
    exact = join(exact, Scalar::real(0));
  // A subnormal partial product loses bits, which later factors magnify.
  double lost = mayUnderflow && magnitude(exact) > 0
                    ? line.size() * errorBound(0, largest, type)
                    : 0;
  return settle(exact, type, [&](double result) {
    return std::max(std::abs(result), type.leastNormal()) * growth + lost;
  });
}

static LogicalResult product(const Step &step) {
  ScalarType type = step.resultType();
  return reduce(step, [&](Line line) -> FailureOr<Scalar> {
    if (type.isFloat())
      return floatProduct(line, type);
    Calculation c(step);
    Wide total = 1;
    for (const Scalar &x : line)
      total = type.wrap(total * c.read(x));
    return c.result(total, type);
  });
}

namespace {

/// Where an element stands in the order of argmax, which NaN is part of.
struct Standing {
  long double nominal, low, high;

  Standing(const Scalar &x, ScalarType type, bool ignoresNaN) {
    if (!type.isFloat()) {
      nominal = x.asInt();
      low = x.isOpen() ? type.least() : nominal;
      high = x.isOpen() ? type.greatest() : nominal;
      return;
    }
    long double nan = ignoresNaN ? -INFINITY : INFINITY;
    auto place = [&](long double value) {
      return std::isnan(value) ? nan : std::clamp(value, -LDBL_MAX, LDBL_MAX);
    };
    nominal = place(x.asFloat());
    low = x.isNaN() ? nan : place(x.low());
    high = x.isNaN() ? nan : place(x.high());
    if (x.mayBeNaN())
      (ignoresNaN ? low : high) = nan;
  }
};

} // namespace

static LogicalResult argmax(const Step &step) {
  ScalarType input = step.operand(0).type, type = step.resultType();
  if (type.isFloat())
    return step.unsupportedTypes();
  step.noteResultOutside(I32);
  bool ignoresNaN =
      cast<ArgMaxOp>(step.op).getNanMode() == NanPropagationMode::IGNORE;
  return reduce(step, [&](Line line) {
    auto standing = [&](size_t i) {
      return Standing(line[i], input, ignoresNaN);
    };
    size_t best = 0;
    for (size_t i = 1; i < line.size(); ++i)
      if (standing(i).nominal > standing(best).nominal)
        best = i;
    // The first of equal elements wins.
    Calculation c(step);
    long double least = standing(best).low;
    for (size_t i = 0; i < line.size(); ++i)
      if (i < best ? standing(i).high >= least
                   : i > best && standing(i).high > least)
        c.leaveOpen();
    return c.result(c.fit("index", best, type), type);
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value buildReduction(GraphWriter &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  size_t axis = graph.random.below(shape.size());
  shape[axis] = 1;
  SmallVector<NamedAttribute> attributes = {graph.axisAttribute(axis)};
  if (name == "tosa.reduce_max" || name == "tosa.reduce_min")
    attributes.push_back(graph.drawNanMode());
  return graph.emit(name, x, elementOf(x), shape, attributes);
}

static Value buildArgMax(GraphWriter &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  size_t axis = graph.random.below(shape.size());
  shape.erase(shape.begin() + axis);
  Type index = graph.builder.getIntegerType(graph.random.chance(0.9) ? 32 : 64);
  return graph.emit(name, x, index, shape,
                    {graph.axisAttribute(axis), graph.drawNanMode()});
}

void addReductionOps(Registry &registry) {
  constexpr Types ordered = {Ints | Floats, AllSigned};
  define(registry, "tosa.argmax", {I8 | I16 | Floats, AllSigned, true}, argmax);
  define(registry, "tosa.reduce_all", {Bool, Bool}, logical(false));
  define(registry, "tosa.reduce_any", {Bool, Bool}, logical(true));
  define(registry, "tosa.reduce_max", ordered,
         extremum<ReduceMaxOp, Extremum::Max>);
  define(registry, "tosa.reduce_min", ordered,
         extremum<ReduceMinOp, Extremum::Min>);
  define(registry, "tosa.reduce_product", {Floats, AllSigned}, product);
  define(registry, "tosa.reduce_sum", {I32 | Floats, AllSigned}, sum);

  constexpr unsigned dynamic = Recipe::Dynamic;
  constexpr unsigned overflowing = dynamic | Recipe::Overflows;
  registry.add<Recipe>({
      {"tosa.argmax", 1, buildArgMax, types::Numbers, dynamic, 1},
      {"tosa.reduce_all", 0.5, buildReduction, types::I1, dynamic, 1},
      {"tosa.reduce_any", 0.5, buildReduction, types::I1, dynamic, 1},
      {"tosa.reduce_max", 0.8, buildReduction, types::Numbers, dynamic, 1},
      {"tosa.reduce_min", 0.8, buildReduction, types::Numbers, dynamic, 1},
      {"tosa.reduce_product", 0.6, buildReduction,
       types::I32 | types::I64 | types::Floats, overflowing, 1},
      {"tosa.reduce_sum", 1.2, buildReduction, types::Numbers & ~types::I8,
       overflowing, 1},
  });

  registry.add<Siblings>({
      {{"tosa.reduce_sum", "tosa.reduce_max", "tosa.reduce_min"}, onInt32},
      {{"tosa.reduce_max", "tosa.reduce_min"}, onNarrowIntegers},
      {{"tosa.reduce_sum", "tosa.reduce_max", "tosa.reduce_min",
        "tosa.reduce_product"},
       onFloats},
      {{"tosa.reduce_any", "tosa.reduce_all"}, onBools},
  });
}

} // namespace passfuzz::dialects::tosa
