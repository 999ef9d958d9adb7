//===- Indexing.cpp - Gather and scatter ----------------------------------===//

#include "generators/tosa/Ops.h"

namespace passfuzz::tosagen {

static Type drawIndexType(Graph &graph) {
  return graph.builder.getIntegerType(graph.random.chance(0.9) ? 32 : 64);
}

static Value buildGather(Graph &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  int64_t last = shape[1] - 1;
  shape[1] = graph.random.between(1, 4);
  Type index = drawIndexType(graph);
  Dims indexShape = {shape[0], shape[1]};
  // A clamp is the one way to have indices that a pass cannot know.
  Value indices =
      graph.random.chance(0.25)
          ? clamp(graph, graph.operand(index, indexShape, Domain::modest()),
                  Scalar::integer(0), Scalar::integer(last))
          : graph.operand(index, indexShape, Domain::between(0, last));
  return graph.emit(name, {x, indices}, elementOf(x), shape);
}

static Value buildScatter(Graph &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  int64_t width = graph.random.between(1, std::min<int64_t>(shape[1], 4));
  // No place may be written twice.
  auto places = llvm::to_vector(llvm::seq(shape[1]));
  std::vector<Scalar> chosen;
  for (int64_t batch = 0; batch < shape[0]; ++batch) {
    graph.random.shuffle(places);
    for (int64_t place : ArrayRef(places).take_front(width))
      chosen.push_back(Scalar::integer(place));
  }
  Value indices =
      graph.constant(drawIndexType(graph), {shape[0], width}, chosen);
  Value updates = graph.operand(elementOf(x), {shape[0], width, shape[2]});
  return graph.emitLike(name, {x, indices, updates});
}

ArrayRef<Recipe> indexingRecipes() {

  static constexpr Recipe recipes[] = {
      {"tosa.gather", 0.9, buildGather, AnyType, 0, 3, 3},
      {"tosa.scatter", 0.8, buildScatter, AnyType, Recipe::KeepsType, 3, 3},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
