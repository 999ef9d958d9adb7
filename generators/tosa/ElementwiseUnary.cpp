//===- ElementwiseUnary.cpp - Ops on one element at a time ----------------===//

#include "generators/tosa/Ops.h"
#include "passfuzz/semantics/Constants.h"

namespace passfuzz::tosagen {

Value clamp(Graph &graph, Value x, Scalar low, Scalar high) {
  return graph.emitLike("tosa.clamp", x,
                        {{"min_val", toAttribute(low, elementOf(x))},
                         {"max_val", toAttribute(high, elementOf(x))},
                         graph.drawNanMode()});
}

static Value buildPlain(Graph &graph, StringRef name, Value x) {
  return graph.emitLike(name, x);
}

/// For functions that turn every negative number into NaN.
static Value buildOnPositives(Graph &graph, StringRef name, Value x) {
  if (!graph.isArgument(x) && graph.random.chance(0.6))
    x = graph.emitLike("tosa.abs", x);
  return graph.emitLike(name, x);
}

static Scalar drawBound(Graph &graph, Type element) {
  Domain domain =
      graph.random.chance(0.7) ? Domain::between(-20, 20) : Domain();
  Scalar bound = graph.drawElement(element, domain);
  return bound.isFloat() && bound.isNaN() ? Scalar::real(0) : bound;
}

static Value buildClamp(Graph &graph, StringRef name, Value x) {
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

static Value buildNegate(Graph &graph, StringRef name, Value x) {
  auto zeroPoint = [&] {
    if (typeOf(x) == I8 && graph.policy.wants("operand.parameter", 0.08))
      return graph.operand(elementOf(x), {1});
    return graph.parameter(elementOf(x), drawZeroPoint(graph, x));
  };
  return graph.emitLike(name, {x, zeroPoint(), zeroPoint()});
}

ArrayRef<Recipe> elementwiseUnaryRecipes() {
  constexpr unsigned closed = Recipe::Elementwise | Recipe::KeepsType;
  constexpr unsigned overflowing = closed | Recipe::Overflows;
  static constexpr Recipe recipes[] = {
      {"tosa.abs", 1, buildPlain, Numbers, overflowing},
      {"tosa.negate", 1.5, buildNegate, Numbers, overflowing},
      {"tosa.clamp", 2.5, buildClamp, Numbers, closed},
      {"tosa.bitwise_not", 0.5, buildPlain, Integers, closed},
      {"tosa.clz", 0.5, buildPlain, Integers, closed},
      {"tosa.logical_not", 0.5, buildPlain, I1, closed},
      {"tosa.ceil", 0.6, buildPlain, Floats, closed},
      {"tosa.floor", 0.6, buildPlain, Floats, closed},
      {"tosa.reciprocal", 0.8, buildPlain, Floats, closed},
      {"tosa.rsqrt", 0.4, buildOnPositives, Floats, closed},
      {"tosa.log", 0.4, buildOnPositives, Floats, closed},
      {"tosa.exp", 0.4, buildPlain, Floats, closed},
      {"tosa.sin", 0.3, buildPlain, Floats, closed},
      {"tosa.cos", 0.3, buildPlain, Floats, closed},
      {"tosa.tanh", 0.3, buildPlain, Floats, closed},
      {"tosa.sigmoid", 0.3, buildPlain, Floats, closed},
      {"tosa.erf", 0.3, buildPlain, Floats, closed},
      {"tosa.identity", 0.4, buildPlain, AnyType,
       Recipe::Dynamic | Recipe::Pointwise | Recipe::KeepsType},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
