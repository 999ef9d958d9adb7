//===- Convolution.cpp - Convolutions and matmul --------------------------===//

#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Precision.h"
#include "dialects/tosa/Window.h"

namespace passfuzz::spec {
namespace {

/// An op whose results are sums of products of its first two operands, whose
/// zero points are its last two.
class Contraction {
public:
  /// Takes the offsets of an input element, or nothing for padding, and of a
  /// weight.
  using AddTerm = function_ref<void(std::optional<int64_t>, int64_t)>;
  using Terms = function_ref<void(ArrayRef<int64_t> output, AddTerm)>;

  explicit Contraction(const Step &step)
      : step(step), input(flushed(step.operand(0))),
        weight(flushed(step.operand(1))) {
    if (!isa<tosa::MatMulOp>(step.op))
      bias = flushed(step.operand(2));
  }

  /// Each result has `length` terms. The last dimension is that of the bias.
  LogicalResult run(ArrayRef<int64_t> shape, int64_t length, Terms terms);

private:
  LogicalResult checkTypes(ScalarType accumulator) const;
  const Scalar *biasAt(ArrayRef<int64_t> output) const {
    return bias ? &bias->elements[bias->size() == 1 ? 0 : output.back()]
                : nullptr;
  }

  const Step &step;
  Tensor input, weight;
  std::optional<Tensor> bias;
};

} // namespace

LogicalResult Contraction::checkTypes(ScalarType accumulator) const {
  ScalarType output = step.resultType();
  for (ScalarType type : {weight.type, accumulator, output})
    if (type.isFloat() != input.type.isFloat())
      return step.unsupportedTypes();
  TypeSet inputs = typeSetOf(step.op->getOperand(0));
  TypeSet weights = typeSetOf(step.op->getOperand(1));
  if ((bias && bias->type != output) || weights == Unsigned)
    return step.unsupportedTypes();

  TypeSet listedWeights = inputs, listedOutputs = inputs == I8 ? I32 : I48;
  if (inputs & Floats)
    listedOutputs = bias ? inputs : F32 | (inputs & F16);
  else if (bias)
    listedWeights = inputs == I8 ? I4 | I8 : I8;
  step.noteResultOutside(weights & listedWeights ? listedOutputs : 0);
  return success();
}

LogicalResult Contraction::run(ArrayRef<int64_t> shape, int64_t length,
                               Terms terms) {
  ScalarType type = step.resultType();
  auto declared = step.op->getAttrOfType<TypeAttr>("acc_type");
  std::optional<ScalarType> accumulator =
      bias ? ScalarType::of(declared.getValue()) : type;
  if (!accumulator)
    return step.unsupportedTypes();
  if (failed(checkTypes(*accumulator)))
    return failure();
  if (bias && bias->size() != 1 &&
      failed(step.requireEqual("the size of the bias", bias->size(),
                               shape.back())))
    return failure();
  unsigned count = step.op->getNumOperands();
  FailureOr<int64_t> inputZero = step.zeroPoint(count - 2);
  FailureOr<int64_t> weightZero =
      failed(inputZero) ? inputZero : step.zeroPoint(count - 1);
  if (failed(weightZero) || failed(step.charge(shape, length)))
    return failure();

  if (type.isFloat()) {
    auto localBound = step.op->getAttrOfType<BoolAttr>("local_bound");
    bool isLocal = !bias || (localBound && localBound.getValue());
    DotProduct::Rule rule = {input.type, *accumulator, type, length,
                             isLocal ? 0 : magnitude(input)};
    return step.produce(shape, [&](ArrayRef<int64_t> output) {
      DotProduct dot(rule);
      terms(output, [&](std::optional<int64_t> i, int64_t w) {
        if (i)
          dot.add(input.elements[*i], weight.elements[w]);
        else
          dot.addPadding(weight.elements[w]);
      });
      if (bias)
        dot.addBias(*biasAt(output));
      return dot.result();
    });
  }

  return step.produce(shape, [&](ArrayRef<int64_t> output) {
    Calculation c(step);
    Wide sum = 0;
    terms(output, [&](std::optional<int64_t> i, int64_t w) {
      if (!i)
        return;
      Wide a =
          c.fit("input", c.read(input.elements[*i]) - *inputZero, *accumulator);
      Wide b = c.fit("weight", c.read(weight.elements[w]) - *weightZero,
                     *accumulator);
      sum = c.fit("sum", sum + accumulator->wrap(a * b), *accumulator);
    });
    sum = c.fit("sum", sum, type);
    if (bias)
      sum = c.fit("sum with bias", sum + c.read(*biasAt(output)), type);
    return c.result(sum, type);
  });
}

/// Where a kernel tap falls along dimension `d`; outside the input for padding.
using Locate = function_ref<int64_t(size_t d, int64_t output, int64_t tap)>;

/// Visits each tap of `kernel` for `output`, with its row-major number and the
/// offset of the first channel of the input pixel under it.
static void
forEachTap(const Tensor &input, ArrayRef<int64_t> kernel,
           ArrayRef<int64_t> output, Locate locate,
           function_ref<void(int64_t, std::optional<int64_t>)> visit) {
  int64_t number = 0;
  (void)forEachIndex(kernel, [&](ArrayRef<int64_t> tap) {
    int64_t pixel = output.front();
    bool inside = true;
    for (size_t d = 0; d < tap.size() && inside; ++d) {
      int64_t position = locate(d, output[d + 1], tap[d]);
      inside = position >= 0 && position < input.shape[d + 1];
      pixel = pixel * input.shape[d + 1] + position;
    }
    visit(number++,
          inside ? std::optional(pixel * input.shape.back()) : std::nullopt);
    return success();
  });
}

static ArrayRef<int64_t> spatialSizes(const Tensor &tensor) {
  return ArrayRef(tensor.shape).drop_front().drop_back();
}

static Dims imageShape(int64_t batches, Dims sizes, int64_t channels) {
  sizes.insert(sizes.begin(), batches);
  sizes.push_back(channels);
  return sizes;
}

/// A convolution with weights [OC, kernel..., IC].
static LogicalResult convolve(const Step &step, const Dims &sizes,
                              Locate locate) {
  const Tensor &input = step.operand(0), &weight = step.operand(1);
  int64_t channels = input.shape.back(),
          length = weight.size() / weight.shape[0];
  if (failed(step.requireEqual("the weight's input channel count",
                               weight.shape.back(), channels)))
    return failure();
  auto terms = [&](ArrayRef<int64_t> output, Contraction::AddTerm add) {
    forEachTap(input, spatialSizes(weight), output, locate,
               [&](int64_t tap, std::optional<int64_t> pixel) {
                 for (int64_t c = 0; c < channels; ++c)
                   add(pixel ? *pixel + c : pixel,
                       output.back() * length + tap * channels + c);
               });
  };
  return Contraction(step).run(
      imageShape(input.shape[0], sizes, weight.shape[0]), length, terms);
}

template <typename OpT>
static LogicalResult conv(const Step &step) {
  auto op = cast<OpT>(step.op);
  int64_t rank = op.getStride().size() + 2;
  if (failed(step.requireRanks({rank, rank, 1})))
    return failure();
  Window window = {spatialSizes(step.operand(0)), spatialSizes(step.operand(1)),
                   op.getStride(), op.getPad(), op.getDilation()};
  FailureOr<Dims> sizes = window.outputSizes(step);
  if (failed(sizes))
    return failure();
  return convolve(step, *sizes, std::bind_front(&Window::position, &window));
}

static LogicalResult transposeConv(const Step &step) {
  auto op = cast<tosa::TransposeConv2DOp>(step.op);
  ArrayRef<int64_t> stride = op.getStride(), pad = op.getOutPad();
  if (failed(step.requireRanks({4, 4, 1})) ||
      failed(step.requireWithin("stride", stride, 1)))
    return failure();
  Dims sizes;
  for (size_t d = 0; d < 2; ++d) {
    int64_t kernel = step.operand(1).shape[d + 1];
    if (failed(step.requireWithin("out_pad", pad.slice(2 * d, 2), 1 - kernel)))
      return failure();
    sizes.push_back((step.operand(0).shape[d + 1] - 1) * stride[d] +
                    pad[2 * d] + pad[2 * d + 1] + kernel);
  }
  return convolve(step, sizes, [&](size_t d, int64_t output, int64_t tap) {
    int64_t position = output - pad[2 * d] - tap;
    return position % stride[d] == 0 ? position / stride[d] : -1;
  });
}

/// The weights are [KH, KW, C, M].
static LogicalResult depthwiseConv(const Step &step) {
  auto op = cast<tosa::DepthwiseConv2DOp>(step.op);
  const Tensor &input = step.operand(0), &weight = step.operand(1);
  if (failed(step.requireRanks({4, 4, 1})) ||
      failed(step.requireEqual("the weight's input channel count",
                               weight.shape[2], input.shape[3])))
    return failure();
  Window window = {spatialSizes(input), ArrayRef(weight.shape).take_front(2),
                   op.getStride(), op.getPad(), op.getDilation()};
  FailureOr<Dims> sizes = window.outputSizes(step);
  if (failed(sizes))
    return failure();
  int64_t multiplier = weight.shape[3], channels = weight.shape[2] * multiplier;
  auto terms = [&](ArrayRef<int64_t> output, Contraction::AddTerm add) {
    forEachTap(input, window.kernel, output,
               std::bind_front(&Window::position, &window),
               [&](int64_t tap, std::optional<int64_t> pixel) {
                 add(pixel ? *pixel + output[3] / multiplier : pixel,
                     tap * channels + output[3]);
               });
  };
  return Contraction(step).run(imageShape(input.shape[0], *sizes, channels),
                               elementCount(window.kernel), terms);
}

static LogicalResult matmul(const Step &step) {
  const Tensor &a = step.operand(0), &b = step.operand(1);
  if (failed(step.requireRanks({3, 3})) ||
      failed(step.requireShape("b", b.shape,
                               {a.shape[0], a.shape[2], b.shape[2]})))
    return failure();
  auto terms = [&](ArrayRef<int64_t> at, Contraction::AddTerm add) {
    for (int64_t c = 0; c < a.shape[2]; ++c)
      add(a.offsetOf({at[0], at[1], c}), b.offsetOf({at[0], c, at[2]}));
  };
  return Contraction(step).run({a.shape[0], a.shape[1], b.shape[2]}, a.shape[2],
                               terms);
}

void addConvolutionOps(Registry &registry) {
  constexpr Types types = {I8 | I16 | Floats, AllSigned, true};
  define(registry, "tosa.conv2d", types, conv<tosa::Conv2DOp>);
  define(registry, "tosa.conv3d", types, conv<tosa::Conv3DOp>);
  define(registry, "tosa.depthwise_conv2d", types, depthwiseConv);
  define(registry, "tosa.matmul", types, matmul);
  define(registry, "tosa.transpose_conv2d", types, transposeConv);
}

} // namespace passfuzz::spec
