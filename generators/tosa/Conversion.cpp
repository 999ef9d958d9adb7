//===- Conversion.cpp - Casts between element types -----------------------===//

#include "generators/tosa/Ops.h"

namespace passfuzz::tosagen {

Value convert(Graph &graph, Value x, Type element) {
  // No cast between the two 16-bit floats exists.
  if ((elementOf(x).isF16() && element.isBF16()) ||
      (elementOf(x).isBF16() && element.isF16()))
    x = convert(graph, x, graph.builder.getF32Type());
  return graph.emit("tosa.cast", x, element, graph.shapeOf(x));
}

static Value buildCast(Graph &graph, StringRef name, Value x) {
  if (graph.policy.wants("attribute.no-op", 0.05))
    return convert(graph, x, elementOf(x));
  // Casts to i1 are a case of their own in every folder and lowering.
  if (graph.random.chance(0.1))
    return convert(graph, x, graph.builder.getI1Type());
  return convert(graph, x, graph.drawType(AnyType & ~typeOf(x)));
}

/// Unsigned tensors are outside the specification, but frontends write them,
/// and MLIR has rules of its own for casting and clamping them.
static Value buildUnsigned(Graph &graph, StringRef name, Value x) {
  unsigned width = graph.random.pick({8, 8, 16, 32});
  Type element = graph.builder.getIntegerType(width, /*isSigned=*/false);
  Value value = convert(graph, x, element);
  for (int clamps = graph.random.between(0, 2); clamps > 0; --clamps) {
    int64_t high = graph.random.chance(0.3) ? llvm::maxUIntN(width)
                                            : graph.random.between(1, 255);
    int64_t low = graph.random.between(0, std::min<int64_t>(high, 20));
    value = graph.emitLike("tosa.clamp", value,
                           {{"min_val", IntegerAttr::get(element, low)},
                            {"max_val", IntegerAttr::get(element, high)}});
  }
  return convert(graph, value, graph.drawType(I32 | I64 | F32));
}

ArrayRef<Recipe> conversionRecipes() {
  static constexpr Recipe recipes[] = {
      {"tosa.cast", 3.5, buildCast, AnyType, Recipe::Elementwise},
      {"chain.unsigned", 0.4, buildUnsigned, Integers},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
