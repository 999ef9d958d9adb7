//===- Pooling.cpp - Average and maximum pools ----------------------------===//

#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Precision.h"
#include "dialects/tosa/Window.h"

namespace passfuzz::spec {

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
  auto op = cast<tosa::AvgPool2dOp>(step.op);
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
  auto op = cast<tosa::MaxPool2dOp>(step.op);
  Extremum max = {Extremum::Max, step.resultType(), op.getNanMode(),
                  typeSetOf(op.getInput()) == Unsigned};
  return pool(step, op.getKernel(), op.getStride(), op.getPad(),
              [&](Patch patch) {
                return max.finish(
                    llvm::accumulate(patch.drop_front(), patch.front(), max));
              });
}

void addPoolingOps(Registry &registry) {
  define(registry, "tosa.avg_pool2d", {I8 | I16 | Floats, AllSigned},
         averagePool);
  define(registry, "tosa.max_pool2d", {I8 | I16 | Floats, AllTypes}, maxPool);
}

} // namespace passfuzz::spec
