//===- Fourier.cpp - Two-dimensional Fourier transforms -------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"

#include <numbers>

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// The cosine and sine of `k / count` of a turn, exact on the axes.
static std::pair<double, double> twiddle(int64_t k, int64_t count) {
  double angle = 2 * std::numbers::pi * double(k) / double(count);
  double cosine = std::cos(angle), sine = std::sin(angle);
  if (4 * k % count == 0)
    return {std::round(cosine), std::round(sine)};
  return {cosine, sine};
}

/// Transforms the real parts in operand 0 and any imaginary parts in operand 1.
static LogicalResult transform(const Step &step, bool inverse,
                               bool localBound) {
  if (failed(step.requireRanks(3)))
    return failure();
  ScalarType type = step.resultType();
  Dims shape = step.operand(0).shape;
  SmallVector<Tensor, 2> parts;
  double largest = 0;
  for (Value operand : step.op->getOperands()) {
    parts.push_back(flushed(step.in.tensor(operand)));
    if (failed(step.requireShape("input_imag", parts.back().shape, shape)))
      return failure();
    largest = std::max(largest, magnitude(parts.back()));
  }
  int64_t height = shape[1], width = shape[2], area = height * width;
  for (int64_t size : {height, width})
    if (!llvm::isPowerOf2_64(size))
      return step.undefined("size {0} is not a power of two", size);
  if (parts.size() == 1)
    shape[2] = width / 2 + 1;
  DotProduct::Rule rule = {type, type, type, int64_t(parts.size()) * area,
                           localBound ? 0 : largest};
  if (failed(step.charge(shape, 2 * rule.length)))
    return failure();

  std::vector<std::pair<double, double>> twiddles;
  for (int64_t k = 0; k < area; ++k)
    twiddles.push_back(twiddle(inverse ? -k : k, area));

  auto element = [&](bool imaginary, ArrayRef<int64_t> at) {
    DotProduct dot(rule);
    for (int64_t i = 0; i < area; ++i) {
      int64_t y = i / width * at[1] % height, x = i % width * at[2] % width;
      auto [cosine, sine] = twiddles[(y * width + x * height) % area];
      double weights[2] = {imaginary ? -sine : cosine,
                           imaginary ? cosine : sine};
      // The pseudocode rounds the angle, so even a weight of 0 is inexact.
      for (auto [part, weight] : llvm::zip(parts, weights))
        dot.add(part.elements[at[0] * area + i], Scalar::real(weight),
                /*leastWeight=*/1);
    }
    // Such a weight may or may not turn an infinity into NaN.
    return dot.isUnbounded() ? dot.result().opened() : dot.result();
  };
  if (failed(step.produce(shape, std::bind_front(element, false), 0)))
    return failure();
  return step.produce(shape, std::bind_front(element, true), 1);
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// `x`, cropped to a height and a width that are small powers of two.
static Value cropToPowersOfTwo(GraphWriter &graph, Value x) {
  Dims shape = graph.shapeOf(x), cropped = shape;
  for (int d : {1, 2})
    cropped[d] = std::min<int64_t>(llvm::bit_floor<uint64_t>(shape[d]), 4);
  return cropped == shape ? x : slice(graph, x, {0, 0, 0}, cropped);
}

static NamedAttribute drawBound(GraphWriter &graph) {
  return graph.flagAttribute("local_bound", graph.random.chance(0.3));
}

static Value buildComplex(GraphWriter &graph, StringRef name, Value x) {
  Value real = cropToPowersOfTwo(graph, x);
  Dims shape = graph.shapeOf(real);
  Value imaginary = graph.operand(elementOf(x), shape, Domain::modest());
  return graph.emit(name, {real, imaginary}, elementOf(x), shape,
                    {graph.flagAttribute("inverse", graph.random.chance(0.5)),
                     drawBound(graph)},
                    /*resultCount=*/2);
}

static Value buildReal(GraphWriter &graph, StringRef name, Value x) {
  Value real = cropToPowersOfTwo(graph, x);
  Dims shape = graph.shapeOf(real);
  shape[2] = shape[2] / 2 + 1;
  return graph.emit(name, real, elementOf(x), shape, drawBound(graph),
                    /*resultCount=*/2);
}

void addFourierOps(Registry &registry) {
  define(registry, "tosa.fft2d", {F32, AllFloats}, [](const Step &step) {
    auto op = cast<FFT2dOp>(step.op);
    return transform(step, op.getInverse(), op.getLocalBound());
  });
  define(registry, "tosa.rfft2d", {F32, AllFloats}, [](const Step &step) {
    return transform(step, false, cast<RFFT2dOp>(step.op).getLocalBound());
  });

  constexpr unsigned traits =
      Recipe::Dynamic | Recipe::Refinable | Recipe::Overflows;
  registry.add<Recipe>({
      {"tosa.fft2d", 0.35, buildComplex, types::F32, traits, 3, 3},
      {"tosa.rfft2d", 0.35, buildReal, types::F32, traits, 3, 3},
  });

  addProperties<FFT2dOp, RFFT2dOp>(registry, OpModel::FixedElementTypes);
}

} // namespace passfuzz::dialects::tosa
