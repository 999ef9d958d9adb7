//===- Convolution.cpp - Recipes of convolutions and pools ----------------===//

#include "dialects/linalg/Convolutions.h"
#include "dialects/linalg/Editing.h"
#include "dialects/linalg/Recipes.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

namespace {

/// One spatial dimension.
struct Window {
  char image, output, kernel;
  int64_t stride = 1, dilation = 1;
};

} // namespace

static SmallVector<Window, 3> drawWindows(TensorWriter &w,
                                          const Convolution &op) {
  SmallVector<Window, 3> windows;
  for (Window window :
       {Window{'D', 'd', 'q'}, Window{'H', 'h', 'r'}, Window{'W', 'w', 's'}}) {
    if (!op.image.contains(window.image))
      continue;
    for (int64_t *step : {&window.stride, &window.dilation})
      if (op.hasSteps() && w.policy.wants(feature::namedStrided, 0.3))
        *step = w.random.pick({2, 2, 3});
    windows.push_back(window);
  }
  return windows;
}

/// Sets the sizes that `shape`, an image's, decides or bounds. The image may be
/// larger than the windows need.
static void fitToImage(TensorWriter &w, const Convolution &op,
                       ArrayRef<Window> windows, ArrayRef<int64_t> shape,
                       LoopSizes &sizes) {
  for (auto [letter, size] : llvm::zip(op.image, shape))
    sizes[letter] = size;
  for (const Window &window : windows) {
    int64_t last = sizes[window.image] - 1;
    int64_t kernel =
        std::min(w.random.between(1, 3), last / window.dilation + 1);
    sizes[window.kernel] = kernel;
    sizes[window.output] =
        (last - (kernel - 1) * window.dilation) / window.stride + 1;
  }
}

static void drawSizes(TensorWriter &w, const Convolution &op,
                      ArrayRef<Window> windows, LoopSizes &sizes) {
  // Rewrites drop a dimension in which the output and the kernel have size 1.
  if (windows.size() > 1 && !sizes['W'] &&
      w.policy.wants(feature::windowUnit, 0.2)) {
    Window unit = w.random.pick(windows);
    sizes[unit.output] = sizes[unit.kernel] = 1;
  }
  if (w.random.chance(0.5))
    sizes['m'] = 1;
  if (!sizes['n'] && w.random.chance(0.5))
    sizes['n'] = 1;
  sizes.draw(w, {op.result, op.kernel}, std::min<int64_t>(2 * w.room, 4000));
  for (const Window &window : windows)
    if (!sizes[window.image])
      sizes[window.image] = (sizes[window.output] - 1) * window.stride +
                            (sizes[window.kernel] - 1) * window.dilation + 1 +
                            w.policy.wants("window.spare", 0.15);
}

static LinalgOp write(TensorWriter &w,
                      function_ref<bool(const Convolution &)> suits) {
  Convolution op = w.random.pick(llvm::make_filter_range(convolutions, suits));
  SmallVector<Window, 3> windows = drawWindows(w, op);
  Value image = w.random.chance(0.25) ? Value() : w.find([&](Value value) {
    return w.shapeOf(value).size() == op.image.size() &&
           elementCount(w.shapeOf(value)) <= w.room &&
           (!op.needsIntegers() ||
            types::nearest(value.getType()) & types::Integers);
  });
  LoopSizes sizes;
  if (image)
    fitToImage(w, op, windows, w.shapeOf(image), sizes);
  drawSizes(w, op, windows, sizes);
  if (!image) {
    Type element =
        op.needsIntegers() ? w.drawIntegerType() : w.drawElementType();
    image = w.fresh(element, sizes.spell(op.image));
  }

  Type result = elementOf(image);
  if (op.isQuantized())
    result = w.builder.getI32Type();
  else if (Type other = drawResultType(w, result);
           other.isInteger() || !op.needsIntegers())
    result = other;
  // A pool takes only the shape of its kernel.
  Dims kernel = sizes.spell(op.kernel);
  SmallVector<Value> inputs = {
      image, op.isPool() ? w.empty(elementOf(image), kernel)
                         : w.fresh(drawOperandType(w, elementOf(image), result),
                                   kernel)};
  if (op.isQuantized())
    addZeroPoints(w, inputs);

  NamedAttrList attributes;
  if (op.hasSteps())
    for (auto [name, step] : {std::pair("strides", &Window::stride),
                              std::pair("dilations", &Window::dilation)})
      attributes.append(name, w.builder.getI64TensorAttr(llvm::map_to_vector(
                                  windows, std::mem_fn(step))));
  return createNamed(w, op.name, inputs,
                     w.accumulator(result, sizes.spell(op.result)), attributes);
}

using Kind = const Convolution &;

static LinalgOp writePlain(TensorWriter &w) {
  return write(w, [](Kind op) { return !op.isPool() && !op.isDepthwise(); });
}

static LinalgOp writeDepthwise(TensorWriter &w) {
  return write(w, [](Kind op) { return op.isDepthwise(); });
}

static LinalgOp writeMultiplied(TensorWriter &w) {
  return write(w, [](Kind op) { return op.kernel.contains('m'); });
}

static LinalgOp writePool(TensorWriter &w) {
  return write(w, [](Kind op) { return op.isPool(); });
}

static LinalgOp writeOneDimensional(TensorWriter &w) {
  return write(w, [](Kind op) { return !op.image.contains('H'); });
}

static LinalgOp writeWithoutSteps(TensorWriter &w) {
  return write(w, [](Kind op) { return !op.hasSteps(); });
}

LinalgOp writeConvolution(TensorWriter &w) {
  return w.random.pick({writePlain, writeDepthwise, writePool,
                        writeOneDimensional, writeWithoutSteps})(w);
}

constexpr StringLiteral stepNames[] = {"strides", "dilations"};

/// Empty if they are left at their default.
static Dims stepsOf(Operation *op, StringRef name) {
  auto steps = op->getAttrOfType<DenseIntElementsAttr>(name);
  return steps ? Dims(steps.getValues<int64_t>()) : Dims();
}

static void setStep(Operation *op, StringRef name, size_t d, int64_t step) {
  Dims steps = stepsOf(op, name);
  steps[d] = step;
  op->setAttr(name, Builder(op).getI64TensorAttr(steps));
  op->removeAttr(LinalgDialect::kMemoizedIndexingMapsAttrName);
}

/// If the windows then leave the image, refitting enlarges it.
static bool changeStep(LinalgOp op, Mutation &mutation) {
  StringRef name = mutation.random.pick(stepNames);
  Dims steps = stepsOf(op, name);
  if (steps.empty() || !op.hasPureTensorSemantics())
    return false;
  size_t d = mutation.random.below(steps.size());
  setStep(op, name, d,
          steps[d] > 1 ? steps[d] - 1 : mutation.random.between(2, 3));
  return true;
}

static void shrinkSteps(Operation *op, Edits &edits) {
  for (StringRef name : stepNames)
    for (auto [d, step] : llvm::enumerate(stepsOf(op, name)))
      for (int64_t smaller : edit::smallerThan(step, 1))
        edits.push_back([=, d = d](Case &) {
          setStep(op, name, d, smaller);
          return success();
        });
}

static Cost costOf(Operation *op) {
  Cost cost;
  for (StringRef name : stepNames)
    for (int64_t step : stepsOf(op, name))
      cost.windows += edit::weigh(step);
  return cost;
}

void addConvolutions(Registry &registry) {
  registry.add<Recipe>(
      {{feature::namedConvolution, 0.5, offering<writePlain>},
       {feature::namedDepthwise, 0.3, offering<writeDepthwise>},
       {feature::namedDepthwiseMultiplied, 0.1, offering<writeMultiplied>},
       {feature::namedPooling, 0.4, offering<writePool>},
       {feature::namedConvolution1D, 0.3, offering<writeOneDimensional>}});
  std::vector<StringRef> names;
  for (const Convolution &op : convolutions)
    names.push_back(op.name);
  registry.add(WrittenOps::by<TensorWriter>(names));

  for (const Convolution &op : convolutions)
    if (op.hasSteps())
      registry.model(op.name)
          .mutateBy(Change::Attribute, changeStep)
          .shrinkBy(Move::ShrinkWindow, shrinkSteps)
          .cost = costOf;
}

} // namespace passfuzz::dialects::linalg
