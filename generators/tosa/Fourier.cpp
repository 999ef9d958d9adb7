//===- Fourier.cpp - Fourier transforms -----------------------------------===//

#include "generators/tosa/Ops.h"

namespace passfuzz::tosagen {

/// `x`, cropped to a height and a width that are small powers of two.
static Value cropToPowersOfTwo(Graph &graph, Value x) {
  Dims shape = graph.shapeOf(x), cropped = shape;
  for (int d : {1, 2})
    cropped[d] = std::min<int64_t>(llvm::bit_floor<uint64_t>(shape[d]), 4);
  return cropped == shape ? x : slice(graph, x, {0, 0, 0}, cropped);
}

static NamedAttribute drawBound(Graph &graph) {
  return graph.flagAttribute("local_bound", graph.random.chance(0.3));
}

static Value buildComplex(Graph &graph, StringRef name, Value x) {
  Value real = cropToPowersOfTwo(graph, x);
  Dims shape = graph.shapeOf(real);
  Value imaginary = graph.operand(elementOf(x), shape, Domain::modest());
  return graph.emit(name, {real, imaginary}, elementOf(x), shape,
                    {graph.flagAttribute("inverse", graph.random.chance(0.5)),
                     drawBound(graph)},
                    /*resultCount=*/2);
}

static Value buildReal(Graph &graph, StringRef name, Value x) {
  Value real = cropToPowersOfTwo(graph, x);
  Dims shape = graph.shapeOf(real);
  shape[2] = shape[2] / 2 + 1;
  return graph.emit(name, real, elementOf(x), shape, drawBound(graph),
                    /*resultCount=*/2);
}

ArrayRef<Recipe> fourierRecipes() {
  constexpr unsigned traits =
      Recipe::Dynamic | Recipe::Refinable | Recipe::Overflows;
  static constexpr Recipe recipes[] = {
      {"tosa.fft2d", 0.35, buildComplex, F32, traits, 3, 3},
      {"tosa.rfft2d", 0.35, buildReal, F32, traits, 3, 3},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
