//===- Pooling.cpp - Windows, and the pools over them ---------------------===//

#include "generators/tosa/Ops.h"

namespace passfuzz::tosagen {

Window drawWindow(Graph &graph, Value x, WindowKind kind) {
  Random &random = graph.random;
  bool isPool = kind == WindowKind::Pool;
  // Unit kernels and strides turn these ops into simpler ones.
  bool isUnit = graph.policy.wants("window.unit", 0.25);
  bool isPadded = random.chance(0.6);
  Window window{.output = graph.shapeOf(x)};
  for (int64_t &size :
       MutableArrayRef(window.output).drop_front().drop_back()) {
    // The last window must end at the edge. A unit kernel always does.
    while (true) {
      int64_t kernel = isUnit ? 1 : random.between(1, 3);
      int64_t stride = isUnit ? 1 : random.pick({1, 1, 2, 2, 3});
      int64_t dilation = isPool ? 1 : random.pick({1, 1, 1, 2, 3});
      int64_t widest = !isPadded ? 0 : isPool ? kernel - 1 : isUnit ? 1 : 2;
      int64_t before = random.between(0, widest);
      int64_t after = random.between(0, widest);
      int64_t travel = before + size + after - 1 - (kernel - 1) * dilation;
      if (travel < 0 || travel % stride != 0 || travel / stride > size + 1)
        continue;
      window.kernel.push_back(kernel);
      window.stride.push_back(stride);
      window.dilation.push_back(dilation);
      window.padding.append({before, after});
      size = travel / stride + 1;
      break;
    }
  }
  return window;
}

static SmallVector<NamedAttribute> attributesOf(Graph &graph,
                                                const Window &window) {
  return {graph.arrayAttribute("kernel", window.kernel),
          graph.arrayAttribute("stride", window.stride),
          graph.arrayAttribute("pad", window.padding)};
}

static Value buildMaxPool(Graph &graph, StringRef name, Value x) {
  Window window = drawWindow(graph, x, WindowKind::Pool);
  SmallVector<NamedAttribute> attributes = attributesOf(graph, window);
  attributes.push_back(graph.drawNanMode());
  return graph.emit(name, x, elementOf(x), window.output, attributes);
}

static Value buildAveragePool(Graph &graph, StringRef name, Value x) {
  Type element = elementOf(x), accumulator = graph.builder.getI32Type();
  if (isFloat(x))
    accumulator = graph.drawType(element.isF16() ? F16 | F32 : F32);
  Window window = drawWindow(graph, x, WindowKind::Pool);
  SmallVector<NamedAttribute> attributes = attributesOf(graph, window);
  attributes.emplace_back("acc_type", TypeAttr::get(accumulator));
  return graph.emit(name,
                    {x, graph.parameter(element, drawZeroPoint(graph, x)),
                     graph.parameter(element, drawZeroPoint(graph, x))},
                    element, window.output, attributes);
}

ArrayRef<Recipe> poolingRecipes() {
  constexpr unsigned loose = Recipe::DynamicBatch | Recipe::Refinable;
  static constexpr Recipe recipes[] = {
      {"tosa.avg_pool2d", 1, buildAveragePool, I8 | I16 | F16 | BF16 | F32,
       loose, 4, 4},
      {"tosa.max_pool2d", 1, buildMaxPool, Numbers & ~F64, loose, 4, 4},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
