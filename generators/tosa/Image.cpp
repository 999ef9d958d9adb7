//===- Image.cpp - Resizing -----------------------------------------------===//

#include "generators/tosa/Ops.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::tosagen {

static Value buildResize(Graph &graph, StringRef name, Value x) {
  Random &random = graph.random;
  bool keepsScale = graph.policy.wants("attribute.no-op", 0.15);
  bool isShifted = random.chance(keepsScale ? 0.3 : 0.7);
  Dims shape = graph.shapeOf(x), scale, offsets, borders;
  for (int d : {1, 2}) {
    // The last sample must fall on the border. With a scale of one it does.
    while (true) {
      int64_t numerator = random.between(1, 4);
      int64_t denominator = keepsScale ? numerator : random.between(1, 4);
      int64_t offset = isShifted ? random.between(-numerator, numerator) : 0;
      int64_t border =
          isShifted ? random.between(-numerator, numerator - 1) : 0;
      int64_t span = (shape[d] - 1) * numerator - offset + border;
      if (span < 0 || span % denominator != 0 ||
          span / denominator > shape[d] + 3)
        continue;
      scale.append({numerator, denominator});
      offsets.push_back(offset);
      borders.push_back(border);
      shape[d] = span / denominator + 1;
      break;
    }
  }

  bool isBilinear = random.chance(0.5);
  Type result = elementOf(x);
  if (isBilinear && !isFloat(x))
    result = graph.builder.getIntegerType(typeOf(x) == I8 ? 32 : 48);
  auto mode = tosa::ResizeModeAttr::get(
      graph.builder.getContext(), isBilinear
                                      ? tosa::ResizeMode::BILINEAR
                                      : tosa::ResizeMode::NEAREST_NEIGHBOR);
  return leaveAccumulator(
      graph,
      graph.emit(name,
                 {x, graph.constantShape(scale), graph.constantShape(offsets),
                  graph.constantShape(borders)},
                 result, shape, NamedAttribute("mode", mode)));
}

ArrayRef<Recipe> imageRecipes() {
  static constexpr Recipe recipes[] = {
      {"tosa.resize", 1.2, buildResize, I8 | I16 | F16 | BF16 | F32,
       Recipe::DynamicBatch | Recipe::Refinable, 4, 4},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
