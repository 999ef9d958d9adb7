//===- Pooling.cpp - Average and maximum pools ----------------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"
#include "dialects/tosa/Window.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// The flushed elements under the kernel, without the padding: never none.
using Patch = ArrayRef<Scalar>;

static LogicalResult pool(const Step &step, ArrayRef<int64_t> kernel,
                          ArrayRef<int64_t> stride, ArrayRef<int64_t> pad,
                          function_ref<FailureOr<Scalar>(Patch)> combine) {
  if (failed(step.requireRanks(4)))
    return failure();
  Tensor input = flushed(step.operand(0));
  constexpr int64_t undilated[] = {1, 1};
  Window window = {ArrayRef(input.shape).slice(1, 2), kernel, stride, pad,
                   undilated};
  FailureOr<Dims> sizes = window.outputSizes(step);
  if (failed(sizes) ||
      failed(
          step.requireWithin("padding", pad.take_front(2), 0, kernel[0] - 1)) ||
      failed(step.requireWithin("padding", pad.take_back(2), 0, kernel[1] - 1)))
    return failure();

  auto covered = [&](size_t d, int64_t output) {
    int64_t first = window.position(d, output, 0);
    return llvm::seq(std::max<int64_t>(first, 0),
                     std::min(first + kernel[d], window.input[d]));
  };
  std::vector<Scalar> patch;
  Dims shape = {input.shape[0], (*sizes)[0], (*sizes)[1], input.shape[3]};
  return step.produce(shape, [&](ArrayRef<int64_t> at) -> FailureOr<Scalar> {
    patch.clear();
    for (int64_t y : covered(0, at[1]))
      for (int64_t x : covered(1, at[2]))
        patch.push_back(input.at({at[0], y, x, at[3]}));
    if (failed(step.in.charge(step.op, patch.size())))
      return failure();
    return combine(patch);
  });
}

/// Divides as the specification's reciprocal_scale does.
static Wide divide(Calculation &c, Wide sum, uint64_t count) {
  int bits = llvm::Log2_64_Ceil(count);
  return scale32(c, sum, (Wide((1 << 30) + 1) << bits) / count, 30 + bits);
}

static LogicalResult averagePool(const Step &step) {
  auto op = cast<AvgPool2dOp>(step.op);
  ScalarType type = step.resultType();
  std::optional<ScalarType> accumulator = ScalarType::of(op.getAccType());
  if (!accumulator || accumulator->isFloat() != type.isFloat())
    return step.unsupportedTypes();
  FailureOr<int64_t> inputZero = step.zeroPoint(1);
  FailureOr<int64_t> outputZero =
      failed(inputZero) ? inputZero : step.zeroPoint(2);
  if (failed(outputZero))
    return failure();

  ArrayRef<int64_t> kernel = op.getKernel();
  return pool(
      step, kernel, op.getStride(), op.getPad(),
      [&](Patch patch) -> FailureOr<Scalar> {
        if (type.isFloat()) {
          DotProduct::Rule rule = {type, *accumulator, type,
                                   kernel[0] * kernel[1]};
          DotProduct dot(rule);
          for (const Scalar &x : patch)
            dot.add(x, Scalar::real(1));
          return dot.result(patch.size());
        }
        Calculation c(step);
        Wide sum = 0;
        for (const Scalar &x : patch)
          sum = c.fit(
              "sum", sum + c.fit("input", c.read(x) - *inputZero, *accumulator),
              *accumulator);
        Wide mean = divide(c, sum, patch.size()) + *outputZero;
        return c.result(std::clamp<Wide>(mean, type.least(), type.greatest()),
                        type);
      });
}

static LogicalResult maxPool(const Step &step) {
  auto op = cast<MaxPool2dOp>(step.op);
  Extremum max = {Extremum::Max, step.resultType(), op.getNanMode(),
                  specTypeOf(op.getInput()) == Unsigned};
  return pool(step, op.getKernel(), op.getStride(), op.getPad(),
              [&](Patch patch) {
                return max.finish(
                    llvm::accumulate(patch.drop_front(), patch.front(), max));
              });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

DrawnWindow drawWindow(GraphWriter &graph, Value x, WindowKind kind) {
  Random &random = graph.random;
  bool isPool = kind == WindowKind::Pool;
  // Unit kernels and strides turn these ops into simpler ones.
  bool isUnit = graph.policy.wants(feature::windowUnit, 0.25);
  bool isPadded = random.chance(0.6);
  DrawnWindow window{.output = graph.shapeOf(x)};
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

static SmallVector<NamedAttribute> attributesOf(GraphWriter &graph,
                                                const DrawnWindow &window) {
  return {graph.arrayAttribute("kernel", window.kernel),
          graph.arrayAttribute("stride", window.stride),
          graph.arrayAttribute("pad", window.padding)};
}

static Value buildMaxPool(GraphWriter &graph, StringRef name, Value x) {
  DrawnWindow window = drawWindow(graph, x, WindowKind::Pool);
  SmallVector<NamedAttribute> attributes = attributesOf(graph, window);
  attributes.push_back(graph.drawNanMode());
  return graph.emit(name, x, elementOf(x), window.output, attributes);
}

static Value buildAveragePool(GraphWriter &graph, StringRef name, Value x) {
  Type element = elementOf(x), accumulator = graph.builder.getI32Type();
  if (isFloat(x))
    accumulator =
        graph.drawType(element.isF16() ? types::F16 | types::F32 : types::F32);
  DrawnWindow window = drawWindow(graph, x, WindowKind::Pool);
  SmallVector<NamedAttribute> attributes = attributesOf(graph, window);
  attributes.emplace_back("acc_type", TypeAttr::get(accumulator));
  return graph.emit(name,
                    {x, graph.parameter(element, drawZeroPoint(graph, x)),
                     graph.parameter(element, drawZeroPoint(graph, x))},
                    element, window.output, attributes);
}

void addPoolingOps(Registry &registry) {
  define(registry, "tosa.avg_pool2d", {I8 | I16 | Floats, AllSigned},
         averagePool);
  define(registry, "tosa.max_pool2d", {I8 | I16 | Floats, AllTypes}, maxPool);

  constexpr unsigned loose = Recipe::DynamicBatch | Recipe::Refinable;
  registry.add<Recipe>({
      {"tosa.avg_pool2d", 1, buildAveragePool,
       types::I8 | types::I16 | types::F16 | types::BF16 | types::F32, loose, 4,
       4},
      {"tosa.max_pool2d", 1, buildMaxPool, types::Numbers & ~types::F64, loose,
       4, 4},
  });

  addWindowEdits(registry.model<MaxPool2dOp>());
  OpModel &average = registry.model<AvgPool2dOp>();
  addWindowEdits(average.is(OpModel::FixedElementTypes));
  average.firstParameter = 1;
}

} // namespace passfuzz::dialects::tosa
