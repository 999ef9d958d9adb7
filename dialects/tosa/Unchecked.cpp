//===- Unchecked.cpp - Rules that the verifiers skip ----------------------===//

#include "dialects/tosa/Families.h"
#include "passfuzz/semantics/IllFormed.h"

#include "llvm/ADT/StringSwitch.h"

namespace passfuzz::dialects::tosa {

/// The dimensions of the first operands of `op` and of its result, with a
/// letter for each that the specification names in several of them.
static StringRef dimensionsOf(Operation *op) {
  if (!isa_and_present<TosaDialect>(op->getDialect()))
    return "";
  return llvm::StringSwitch<StringRef>(op->getName().stripDialect())
      .Cases({"conv2d", "transpose_conv2d"}, "N..I,O..I:N..O")
      .Case("conv3d", "N...I,O...I:N...O")
      .Case("depthwise_conv2d", "N..C,..C.:N...")
      .Cases({"avg_pool2d", "max_pool2d", "resize"}, "N..C:N..C")
      .Case("matmul", "NHC,NCW:NHW")
      .Case("gather", "N.C,NW:NWC")
      .Case("scatter", "NKC,NW,NWC:NKC")
      .Default("");
}

/// Dynamic if the type of `value` does not tell.
static int64_t sizeOf(Value value, size_t dimension) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && int64_t(dimension) < type.getRank()
             ? type.getDimSize(dimension)
             : ShapedType::kDynamic;
}

static bool hasDimensionOfTwoSizes(Operation *op) {
  auto [operands, result] = dimensionsOf(op).split(':');
  if (result.empty())
    return false;
  llvm::SmallDenseMap<char, int64_t, 8> sizes;
  auto disagrees = [&](StringRef letters, Value value) {
    for (auto [dimension, letter] : llvm::enumerate(letters))
      if (int64_t size = sizeOf(value, dimension);
          letter != '.' && ShapedType::isStatic(size) &&
          sizes.try_emplace(letter, size).first->second != size)
        return true;
    return false;
  };
  for (Value operand : op->getOperands()) {
    if (disagrees(operands.split(',').first, operand))
      return true;
    operands = operands.split(',').second;
  }
  return disagrees(result, op->getResult(0));
}

static bool hasOtherOutputChannels(Operation *op) {
  if (!isa<Conv2DOp, Conv3DOp, TransposeConv2DOp, DepthwiseConv2DOp>(op))
    return false;
  Value weight = op->getOperand(1);
  int64_t channels = sizeOf(weight, 0);
  if (isa<DepthwiseConv2DOp>(op)) {
    int64_t inputs = sizeOf(weight, 2), multiplier = sizeOf(weight, 3);
    if (ShapedType::isDynamic(inputs) || ShapedType::isDynamic(multiplier) ||
        llvm::MulOverflow(inputs, multiplier, channels))
      return false;
  }
  auto differs = [&](int64_t size) {
    return ShapedType::isStatic(channels) && ShapedType::isStatic(size) &&
           size != channels;
  };
  // A bias of one element is broadcast.
  int64_t bias = sizeOf(op->getOperand(2), 0);
  return (bias != 1 && differs(bias)) ||
         differs(sizeOf(op->getResult(0), isa<Conv3DOp>(op) ? 4 : 3));
}

// The meanings check these rules on the sizes of a run, so they stay as they
// are.
void addUncheckedRules(Registry &registry) {
  registry.add<UncheckedRule>({
      {"its types give one dimension two sizes", hasDimensionOfTwoSizes},
      {"its bias or its result has other channels than its weights give",
       hasOtherOutputChannels},
  });
}

} // namespace passfuzz::dialects::tosa
