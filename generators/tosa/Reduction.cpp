//===- Reduction.cpp - Ops that fold one axis -----------------------------===//

#include "generators/tosa/Ops.h"

namespace passfuzz::tosagen {

static Value buildReduction(Graph &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  size_t axis = graph.random.below(shape.size());
  shape[axis] = 1;
  SmallVector<NamedAttribute> attributes = {graph.axisAttribute(axis)};
  if (name == "tosa.reduce_max" || name == "tosa.reduce_min")
    attributes.push_back(graph.drawNanMode());
  return graph.emit(name, x, elementOf(x), shape, attributes);
}

static Value buildArgMax(Graph &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  size_t axis = graph.random.below(shape.size());
  shape.erase(shape.begin() + axis);
  Type index = graph.builder.getIntegerType(graph.random.chance(0.9) ? 32 : 64);
  return graph.emit(name, x, index, shape,
                    {graph.axisAttribute(axis), graph.drawNanMode()});
}

ArrayRef<Recipe> reductionRecipes() {
  constexpr unsigned dynamic = Recipe::Dynamic;
  constexpr unsigned overflowing = dynamic | Recipe::Overflows;
  static constexpr Recipe recipes[] = {
      {"tosa.argmax", 1, buildArgMax, Numbers, dynamic, 1},
      {"tosa.reduce_all", 0.5, buildReduction, I1, dynamic, 1},
      {"tosa.reduce_any", 0.5, buildReduction, I1, dynamic, 1},
      {"tosa.reduce_max", 0.8, buildReduction, Numbers, dynamic, 1},
      {"tosa.reduce_min", 0.8, buildReduction, Numbers, dynamic, 1},
      {"tosa.reduce_product", 0.6, buildReduction, I32 | I64 | Floats,
       overflowing, 1},
      {"tosa.reduce_sum", 1.2, buildReduction, Numbers & ~I8, overflowing, 1},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
