//===- Convolution.cpp - Convolutions and matmul --------------------------===//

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
    if (!isa<MatMulOp>(step.op))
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
  SpecTypes inputs = specTypeOf(step.op->getOperand(0));
  SpecTypes weights = specTypeOf(step.op->getOperand(1));
  if ((bias && bias->type != output) || weights == Unsigned)
    return step.unsupportedTypes();

  SpecTypes listedWeights = inputs, listedOutputs = inputs == I8 ? I32 : I48;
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
  auto op = cast<TransposeConv2DOp>(step.op);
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
  auto op = cast<DepthwiseConv2DOp>(step.op);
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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

namespace {

/// The element types of a dot product, other than its input's.
struct DotTypes {
  Type weight, accumulator, result;
};

} // namespace

static DotTypes drawDotTypes(GraphWriter &graph, Value x) {
  Builder &builder = graph.builder;
  Type element = elementOf(x);
  if (isFloat(x))
    return {
        element,
        graph.drawType(element.isF16() ? types::F16 | types::F32 : types::F32),
        element};
  if (element.isInteger(16))
    return {builder.getI8Type(), builder.getIntegerType(48),
            builder.getIntegerType(48)};
  return {builder.getIntegerType(graph.policy.wants("type.i4", 0.05) ? 4 : 8),
          builder.getI32Type(), builder.getI32Type()};
}

/// Large float factors would make every sum infinite or imprecise.
static Value drawFactor(GraphWriter &graph, Type element,
                        ArrayRef<int64_t> shape) {
  return graph.operand(element, shape,
                       isa<FloatType>(element) ? Domain::modest() : Domain());
}

static Value emitConvolution(GraphWriter &graph, StringRef name, Value x,
                             ArrayRef<int64_t> weightShape,
                             ArrayRef<int64_t> output,
                             SmallVector<NamedAttribute> attributes) {
  DotTypes types = drawDotTypes(graph, x);
  Value weight = drawFactor(graph, types.weight, weightShape);
  int64_t biasSize = graph.random.chance(0.2) ? 1 : output.back();
  Value bias =
      types.result.isInteger(48)
          ? graph.denseConstant(types.result, biasSize, Domain::modest())
          : graph.operand(types.result, biasSize, Domain::modest());
  attributes.emplace_back("acc_type", TypeAttr::get(types.accumulator));
  if (graph.random.chance(0.3))
    attributes.push_back(graph.flagAttribute("local_bound", true));
  return leaveAccumulator(
      graph,
      graph.emit(name,
                 {x, weight, bias,
                  graph.parameter(elementOf(x), drawZeroPoint(graph, x)),
                  graph.parameter(types.weight, drawZeroPoint(graph, weight))},
                 types.result, output, attributes));
}

static Value buildConvolution(GraphWriter &graph, StringRef name, Value x) {
  DrawnWindow window = drawWindow(graph, x, WindowKind::Convolution);
  int64_t channels = graph.shapeOf(x).back();
  int64_t filters = graph.random.pick({1, 2, 2, 3});
  Dims weightShape = window.kernel;
  if (name == "tosa.depthwise_conv2d") {
    weightShape.append({channels, filters});
    window.output.back() = channels * filters;
  } else {
    weightShape.insert(weightShape.begin(), filters);
    weightShape.push_back(channels);
    window.output.back() = filters;
  }
  return emitConvolution(graph, name, x, weightShape, window.output,
                         {graph.arrayAttribute("pad", window.padding),
                          graph.arrayAttribute("stride", window.stride),
                          graph.arrayAttribute("dilation", window.dilation)});
}

static Value buildTransposed(GraphWriter &graph, StringRef name, Value x) {
  Random &random = graph.random;
  Dims output = graph.shapeOf(x), strides, padding;
  Dims weightShape = {random.between(1, 2), 0, 0, output.back()};
  output.back() = weightShape.front();
  // With strides, it lowers only if the input and the weights are of one type.
  bool isStrided = random.chance(0.6) &&
                   (typeBitOf(x) != types::I16 || graph.allowsUnlowered());
  bool isPadded = random.chance(0.6);
  for (int d : {1, 2}) {
    int64_t kernel = weightShape[d] = random.between(1, 3);
    strides.push_back(isStrided ? random.between(1, output[d] > 3 ? 2 : 3) : 1);
    output[d] = (output[d] - 1) * strides.back() + kernel;
    // Negative padding crops: by less than a kernel, and never everything.
    for (int side = 0; side < 2; ++side) {
      padding.push_back(
          isPadded ? random.between(1 - std::min(kernel, output[d]), 1) : 0);
      output[d] += padding.back();
    }
  }
  return emitConvolution(graph, name, x, weightShape, output,
                         {graph.arrayAttribute("out_pad", padding),
                          graph.arrayAttribute("stride", strides)});
}

static Value buildMatMul(GraphWriter &graph, StringRef name, Value x) {
  Type element = elementOf(x), result = drawDotTypes(graph, x).accumulator;
  Dims shape = graph.shapeOf(x);
  int64_t free = graph.random.between(1, 3);
  Value a = x, b = x;
  if (shape[1] != shape[2] || !graph.policy.wants("operand.same", 0.2)) {
    if (graph.random.chance(0.7))
      b = drawFactor(graph, element, {shape[0], shape[2], free});
    else
      a = drawFactor(graph, element, {shape[0], free, shape[1]});
  }
  return leaveAccumulator(
      graph,
      graph.emit(name,
                 {a, b, graph.parameter(element, drawZeroPoint(graph, a)),
                  graph.parameter(element, drawZeroPoint(graph, b))},
                 result, {shape[0], graph.shapeOf(a)[1], graph.shapeOf(b)[2]}));
}

void addConvolutionOps(Registry &registry) {
  constexpr Types defined = {I8 | I16 | Floats, AllSigned, true};
  define(registry, "tosa.conv2d", defined, conv<Conv2DOp>);
  define(registry, "tosa.conv3d", defined, conv<Conv3DOp>);
  define(registry, "tosa.depthwise_conv2d", defined, depthwiseConv);
  define(registry, "tosa.matmul", defined, matmul);
  define(registry, "tosa.transpose_conv2d", defined, transposeConv);

  constexpr TypeSet written =
      types::I8 | types::I16 | types::F16 | types::BF16 | types::F32;
  constexpr unsigned loose = Recipe::DynamicBatch | Recipe::Refinable;
  registry.add<Recipe>({
      {"tosa.conv2d", 1, buildConvolution, written, loose, 4, 4},
      {"tosa.conv3d", 0.4, buildConvolution, written, loose, 5, 5},
      {"tosa.depthwise_conv2d", 1, buildConvolution, written, loose, 4, 4},
      {"tosa.transpose_conv2d", 0.7, buildTransposed, written, 0, 4, 4},
      {"tosa.matmul", 1.4, buildMatMul, written,
       Recipe::Dynamic | Recipe::Refinable, 3, 3},
  });

  for (OpModel *model :
       modelsOf<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp>(
           registry)) {
    addWindowEdits(model->is(OpModel::FixedElementTypes));
    model->firstParameter = 3;
  }
  registry.model<MatMulOp>().is(OpModel::FixedElementTypes).firstParameter = 2;
}

} // namespace passfuzz::dialects::tosa
