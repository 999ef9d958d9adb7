//===- ElementwiseBinary.cpp - Ops that broadcast their operands ----------===//

#include "generators/tosa/Ops.h"

#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz::tosagen {

Dims broadcastShape(const Graph &graph, ArrayRef<Value> operands) {
  Dims shape(rankOf(operands.front()), 1);
  for (Value operand : operands)
    for (auto [d, size] : llvm::enumerate(graph.shapeOf(operand)))
      shape[d] = std::max(shape[d], size);
  return shape;
}

static Value emitBinary(Graph &graph, StringRef name, Value a, Value b,
                        ArrayRef<NamedAttribute> attributes) {
  return graph.emit(name, {a, b}, elementOf(a), broadcastShape(graph, {a, b}),
                    attributes);
}

Value binary(Graph &graph, StringRef name, Value a, Value b) {
  return emitBinary(graph, name, a, b, {});
}

Value compare(Graph &graph, StringRef name, Value a, Value b) {
  return graph.emit(name, {a, b}, graph.builder.getI1Type(),
                    broadcastShape(graph, {a, b}));
}

Value select(Graph &graph, Value condition, Value a, Value b) {
  return graph.emit("tosa.select", {condition, a, b}, elementOf(a),
                    broadcastShape(graph, {condition, a, b}));
}

/// `x` and a partner, in either order.
static std::pair<Value, Value> drawPair(Graph &graph, Value x,
                                        Domain domain = {}) {
  Value y = graph.partner(x, domain);
  return graph.random.chance(0.35) ? std::pair(y, x) : std::pair(x, y);
}

static Value buildTotal(Graph &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  return binary(graph, name, a, b);
}

static Value buildSum(Graph &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x, isFloat(x) ? Domain() : Domain::modest());
  return binary(graph, name, a, b);
}

static Value buildExtremum(Graph &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  return emitBinary(graph, name, a, b, graph.drawNanMode());
}

static Value buildComparison(Graph &graph, StringRef name, Value x) {
  auto [a, b] = drawPair(graph, x);
  return compare(graph, name, a, b);
}

static Value buildSelect(Graph &graph, StringRef name, Value x) {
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

static Value buildShift(Graph &graph, StringRef name, Value x) {
  int64_t width = elementOf(x).getIntOrFloatBitWidth();
  // Long shifts leave nothing of small values.
  int64_t longest = graph.random.chance(0.5) ? width - 1 : 7;
  Value amount = graph.partner(x, Domain::between(0, longest));
  if (name != "tosa.arithmetic_right_shift")
    return binary(graph, name, x, amount);
  return emitBinary(graph, name, x, amount,
                    graph.flagAttribute("round", graph.random.chance(0.5)));
}

static Value buildDivision(Graph &graph, StringRef name, Value x) {
  Domain divisors =
      graph.random.pick({Domain::between(1, 9), Domain::between(1, 9),
                         Domain::between(-9, -1), Domain::between(1, 1 << 20)});
  // A tame argument is not zero, so it may be the divisor.
  if (graph.isArgument(x) && graph.random.chance(0.3))
    return binary(graph, name, graph.partner(x), x);
  return binary(graph, name, x, graph.partner(x, divisors));
}

static Value buildPower(Graph &graph, StringRef name, Value x) {
  Type element = elementOf(x);
  // The base must be positive, and both operands finite.
  if (graph.random.chance(0.3))
    return binary(graph, name, graph.partner(x, Domain::between(1, 8)), x);
  if (!graph.isArgument(x) || graph.random.chance(0.3))
    x = clamp(graph, x, Scalar::real(0.125), number(element, 12));
  return binary(graph, name, x, graph.partner(x, Domain::between(-3, 7)));
}

static Value buildProduct(Graph &graph, StringRef name, Value x) {
  Type element = elementOf(x), result = element;
  Type i8 = graph.builder.getI8Type();
  bool widens = typeOf(x) & (I8 | I16);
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

ArrayRef<Recipe> elementwiseBinaryRecipes() {
  constexpr unsigned plain = Recipe::Elementwise;
  constexpr unsigned closed = plain | Recipe::KeepsType;
  constexpr unsigned overflowing = closed | Recipe::Overflows;
  static constexpr Recipe recipes[] = {
      {"tosa.add", 3, buildSum, Numbers, overflowing},
      {"tosa.sub", 2, buildSum, Numbers, overflowing},
      {"tosa.mul", 3.5, buildProduct, Numbers, plain},
      {"tosa.intdiv", 1, buildDivision, I32 | I64, closed},
      {"tosa.pow", 0.6, buildPower, Floats, overflowing},
      {"tosa.maximum", 1, buildExtremum, Numbers, closed},
      {"tosa.minimum", 1, buildExtremum, Numbers, closed},
      {"tosa.bitwise_and", 0.6, buildTotal, Integers, closed},
      {"tosa.bitwise_or", 0.6, buildTotal, Integers, closed},
      {"tosa.bitwise_xor", 0.6, buildTotal, Integers, closed},
      {"tosa.logical_and", 0.5, buildTotal, I1, closed},
      {"tosa.logical_or", 0.5, buildTotal, I1, closed},
      {"tosa.logical_xor", 0.5, buildTotal, I1, closed},
      {"tosa.logical_left_shift", 0.6, buildShift, Integers, closed},
      {"tosa.logical_right_shift", 0.6, buildShift, Integers, closed},
      {"tosa.arithmetic_right_shift", 0.9, buildShift, Integers, closed},
      {"tosa.equal", 0.9, buildComparison, Numbers, plain},
      {"tosa.greater", 0.9, buildComparison, Numbers, plain},
      {"tosa.greater_equal", 0.9, buildComparison, Numbers, plain},
      {"tosa.select", 1.8, buildSelect, AnyType, closed},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
