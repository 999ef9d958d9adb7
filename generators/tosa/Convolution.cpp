//===- Convolution.cpp - Convolutions and matrix products -----------------===//

#include "generators/tosa/Ops.h"

namespace passfuzz::tosagen {
namespace {

/// The element types of a dot product, other than its input's.
struct DotTypes {
  Type weight, accumulator, result;
};

} // namespace

static DotTypes drawDotTypes(Graph &graph, Value x) {
  Builder &builder = graph.builder;
  Type element = elementOf(x);
  if (isFloat(x))
    return {element, graph.drawType(element.isF16() ? F16 | F32 : F32),
            element};
  if (element.isInteger(16))
    return {builder.getI8Type(), builder.getIntegerType(48),
            builder.getIntegerType(48)};
  return {builder.getIntegerType(graph.policy.wants("type.i4", 0.05) ? 4 : 8),
          builder.getI32Type(), builder.getI32Type()};
}

/// Large float factors would make every sum infinite or imprecise.
static Value drawFactor(Graph &graph, Type element, ArrayRef<int64_t> shape) {
  return graph.operand(element, shape,
                       isa<FloatType>(element) ? Domain::modest() : Domain());
}

static Value emitConvolution(Graph &graph, StringRef name, Value x,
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

static Value buildConvolution(Graph &graph, StringRef name, Value x) {
  Window window = drawWindow(graph, x, WindowKind::Convolution);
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

static Value buildTransposed(Graph &graph, StringRef name, Value x) {
  Random &random = graph.random;
  Dims output = graph.shapeOf(x), strides, padding;
  Dims weightShape = {random.between(1, 2), 0, 0, output.back()};
  output.back() = weightShape.front();
  // With strides, it lowers only if the input and the weights are of one type.
  bool isStrided =
      random.chance(0.6) && (typeOf(x) != I16 || graph.allowsUnlowered());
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

static Value buildMatMul(Graph &graph, StringRef name, Value x) {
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

ArrayRef<Recipe> convolutionRecipes() {
  constexpr TypeSet types = I8 | I16 | F16 | BF16 | F32;
  constexpr unsigned loose = Recipe::DynamicBatch | Recipe::Refinable;
  static constexpr Recipe recipes[] = {
      {"tosa.conv2d", 1, buildConvolution, types, loose, 4, 4},
      {"tosa.conv3d", 0.4, buildConvolution, types, loose, 5, 5},
      {"tosa.depthwise_conv2d", 1, buildConvolution, types, loose, 4, 4},
      {"tosa.transpose_conv2d", 0.7, buildTransposed, types, 0, 4, 4},
      {"tosa.matmul", 1.4, buildMatMul, types,
       Recipe::Dynamic | Recipe::Refinable, 3, 3},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
