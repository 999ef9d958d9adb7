//===- Image.cpp - Resize -------------------------------------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

namespace {

/// A position between two neighbouring pixels along one dimension.
struct Sample {
  int64_t pixels[2];
  /// It is `fraction / unit` of the way to the second.
  int64_t fraction, unit;

  int64_t weight(int side) const { return side ? fraction : unit - fraction; }
  int64_t nearest() const { return pixels[2 * fraction >= unit]; }
  /// For floats the pseudocode divides in `type`, which may round up to 0.5.
  int64_t nearestIn(ScalarType type) const {
    double ratio = floats::round(fraction, type) / floats::round(unit, type);
    return pixels[floats::round(ratio, type) >= 0.5];
  }
};

/// The scaling of the height or the width.
struct Axis {
  int64_t extent, numerator, denominator, offset, border;

  FailureOr<int64_t> outputSize(const Step &step) const {
    constexpr int64_t greatestSize = 16383;
    if (failed(step.requireWithin("input size", extent, 1, greatestSize)) ||
        failed(step.requireWithin("scale numerator", numerator, 1, 2048)) ||
        failed(step.requireWithin("scale denominator", denominator, 1,
                                  16 * numerator - 1)) ||
        failed(step.requireWithin("offset", offset, -numerator,
                                  16 * numerator - 1)) ||
        failed(step.requireWithin("border", border, -16 * numerator,
                                  numerator - 1)))
      return failure();
    int64_t span = (extent - 1) * numerator - offset + border;
    if (span % denominator != 0)
      return step.undefined(
          "scale denominator {0} does not divide the span {1}", denominator,
          span);
    int64_t size = span / denominator + 1;
    if (failed(step.requireWithin("output size", size, 1, greatestSize)))
      return failure();
    return size;
  }

  Sample sample(int64_t output) const {
    int64_t position = output * denominator + offset;
    int64_t pixel = llvm::divideFloorSigned(position, numerator);
    return {{std::max<int64_t>(pixel, 0), std::min(pixel + 1, extent - 1)},
            position - pixel * numerator,
            numerator};
  }
};

} // namespace

/// The input element at a row and a column.
using Pixels = function_ref<const Scalar &(int64_t, int64_t)>;

static Scalar nearest(Pixels pixels, Sample y, Sample x, ScalarType type) {
  Scalar all = pixels(y.nearest(), x.nearest());
  if (type.isFloat())
    for (int64_t row : {y.nearest(), y.nearestIn(type)})
      for (int64_t column : {x.nearest(), x.nearestIn(type)})
        all = join(all, pixels(row, column));
  return all;
}

static FailureOr<Scalar> blendIntegers(const Step &step, Pixels pixels,
                                       Sample y, Sample x, ScalarType type) {
  Calculation c(step);
  Wide sum = 0;
  for (int i : {0, 1})
    for (int j : {0, 1})
      sum +=
          c.read(pixels(y.pixels[i], x.pixels[j])) * y.weight(i) * x.weight(j);
  return c.result(c.fit("interpolated value", sum, type), type);
}

/// `largest` is the greatest magnitude in the whole input.
static Scalar blendFloats(Pixels pixels, Sample y, Sample x, ScalarType type,
                          double largest) {
  Scalar sum = Scalar::real(0);
  for (int i : {0, 1})
    for (int j : {0, 1}) {
      const Scalar &pixel = pixels(y.pixels[i], x.pixels[j]);
      double weight =
          double(y.weight(i) * x.weight(j)) / double(y.unit * x.unit);
      // A NaN that only a product with zero makes is not demanded.
      if (pixel.isPoison() || (pixel.isNaN() && weight != 0))
        return pixel;
      sum = floats::add(
          sum, floats::mul(flushed(pixel, type), Scalar::real(weight)));
    }
  if (std::isinf(largest))
    return floats::round(sum, type).opened();
  double error = std::max(errorBound(largest, 20, type), 0.006 * largest);
  return settle(sum, type, [&](double) { return error; });
}

static LogicalResult resize(const Step &step) {
  const Tensor &input = step.operand(0);
  ScalarType type = step.resultType();
  bool blends = cast<ResizeOp>(step.op).getMode() == ResizeMode::BILINEAR;
  bool widens = blends && !type.isFloat() && !input.type.isFloat();
  if (!widens && type != input.type)
    return step.unsupportedTypes();
  if (widens)
    step.noteResultOutside(input.type.width == 8 ? I32 : I48);
  if (failed(step.requireRanks(4)))
    return failure();

  Dims given[3];
  for (auto [i, values] : llvm::enumerate(given)) {
    FailureOr<Dims> operand = step.in.concrete(step.op, step.operand(i + 1));
    if (failed(operand))
      return failure();
    values = *operand;
  }
  const auto &[scale, offset, border] = given;
  Axis rows = {input.shape[1], scale[0], scale[1], offset[0], border[0]};
  Axis columns = {input.shape[2], scale[2], scale[3], offset[1], border[1]};
  FailureOr<int64_t> height = rows.outputSize(step);
  FailureOr<int64_t> width = failed(height) ? height : columns.outputSize(step);
  if (failed(width))
    return failure();

  double largest = type.isFloat() ? magnitude(input) : 0;
  Dims shape = {input.shape[0], *height, *width, input.shape[3]};
  return step.produce(shape, [&](ArrayRef<int64_t> at) -> FailureOr<Scalar> {
    auto pixels = [&](int64_t row, int64_t column) -> const Scalar & {
      return input.at({at[0], row, column, at[3]});
    };
    Sample y = rows.sample(at[1]), x = columns.sample(at[2]);
    if (!blends)
      return nearest(pixels, y, x, type);
    if (type.isFloat())
      return blendFloats(pixels, y, x, type, largest);
    return blendIntegers(step, pixels, y, x, type);
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value buildResize(GraphWriter &graph, StringRef name, Value x) {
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
    result = graph.builder.getIntegerType(typeBitOf(x) == types::I8 ? 32 : 48);
  auto mode = ResizeModeAttr::get(graph.builder.getContext(),
                                  isBilinear ? ResizeMode::BILINEAR
                                             : ResizeMode::NEAREST_NEIGHBOR);
  return leaveAccumulator(
      graph,
      graph.emit(name,
                 {x, graph.constantShape(scale), graph.constantShape(offsets),
                  graph.constantShape(borders)},
                 result, shape, NamedAttribute("mode", mode)));
}

void addImageOps(Registry &registry) {
  define(registry, "tosa.resize", {I8 | I16 | Floats, AllSigned, true}, resize);

  registry.add<Recipe>({
      {"tosa.resize", 1.2, buildResize,
       types::I8 | types::I16 | types::F16 | types::BF16 | types::F32,
       Recipe::DynamicBatch | Recipe::Refinable, 4, 4},
  });

  registry.model<ResizeOp>().is(OpModel::FixedElementTypes);
}

} // namespace passfuzz::dialects::tosa
