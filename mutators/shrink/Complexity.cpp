//===- Complexity.cpp - The order that shrinking descends -----------------===//

#include "generators/Editing.h"
#include "generators/Subscripts.h"
#include "mutators/Formula.h"
#include "mutators/Variants.h"
#include "mutators/shrink/Moves.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::shrinking {
using namespace edit;

/// Falls with each step toward zero while small, and with each halving.
static int64_t weigh(int64_t number) {
  uint64_t magnitude = llvm::AbsoluteValue(number);
  return std::min<uint64_t>(magnitude, 32) + llvm::bit_width(magnitude) +
         (number < 0);
}

static int64_t weigh(const Scalar &number, ScalarType type) {
  if (!type.isFloat())
    return weigh(number.asInt());
  double real = number.asFloat();
  if (std::abs(real) < 1e9 && real == std::trunc(real))
    return weigh(int64_t(real)) + std::signbit(real);
  constexpr int64_t fraction = 200;
  return fraction - llvm::countr_zero(std::bit_cast<uint64_t>(real));
}

int64_t complexityOf(const Tensor &numbers) {
  bool isSplat = true, isCounting = true;
  int64_t sum = 0;
  for (auto [offset, number] : llvm::enumerate(numbers.elements)) {
    uint64_t bits = number.toBits(numbers.type);
    isSplat &= bits == numbers.elements.front().toBits(numbers.type);
    isCounting &=
        bits == scalarOf(numbers.type, offset + 1).toBits(numbers.type);
    sum += weigh(number, numbers.type);
  }
  constexpr int64_t counting = 5, irregular = 300;
  if (isSplat)
    return sum / std::max<int64_t>(numbers.size(), 1);
  return isCounting ? counting : irregular + sum;
}

static int64_t weighAttributes(Operation *op) {
  constexpr int64_t term = 200;
  int64_t weight = 0;
  for (const Formula &formula : formulasOf(op)) {
    for (AffineExpr expr : formula.exprs) {
      for (AffineExpr node : nodesOf(expr)) {
        auto constant = dyn_cast<AffineConstantExpr>(node);
        weight += constant ? 1 + weigh(constant.getValue()) : term;
      }
    }
  }
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    weight += weigh(loop.getStepAsInt());
  if (auto loop = dyn_cast<affine::AffineParallelOp>(op))
    for (int64_t step : loop.getSteps())
      weight += weigh(step);
  for (const Setting &setting : settingsOf(op))
    weight += setting.choiceOf(op) != 0;
  return weight + llvm::range_size(op->getDiscardableAttrs());
}

/// Counted before sizes, since a smaller window gives a larger result.
static int64_t weighWindows(Operation *op) {
  int64_t weight = 0;
  for (const WindowAttribute &window : windowAttributesOf(op))
    for (int64_t number :
         op->getAttrOfType<DenseI64ArrayAttr>(window.name).asArrayRef())
      weight += weigh(number);
  return weight;
}

static bool isFancy(Operation *op) {
  if (std::optional<Access> access = Access::of(op))
    return !access->map;
  ArrayRef<StringRef> siblings = siblingsOf(op);
  return isa<affine::AffineParallelOp, scf::ParallelOp>(op) ||
         (!siblings.empty() &&
          siblings.front() != op->getName().getStringRef());
}

Complexity complexityOf(const Specimen &specimen) {
  enum {
    Work,
    Constants,
    FancyOps,
    Wires,
    Windows,
    Sizes,
    FancyTypes,
    Attributes,
    Numbers,
    Inputs
  };
  Complexity counts{};
  auto countValue = [&](Value value) {
    ++counts[Wires];
    auto shaped = dyn_cast<ShapedType>(value.getType());
    if (shaped && shaped.hasRank())
      for (int64_t size : shaped.getShape())
        counts[Sizes] += ShapedType::isDynamic(size) ? 1 << 20 : 1 + size;
    Type element = getElementTypeOrSelf(value);
    counts[FancyTypes] += !element.isInteger(32) && !element.isF32();
  };

  for (Operation *op : opsIn(specimen.module.get())) {
    std::optional<Tensor> contents = contentsOf(op);
    if (contents)
      counts[Numbers] += 1 + complexityOf(*contents);
    // A smaller shape may need a constant of its own.
    if (isa<tosa::ConstShapeOp>(op))
      continue;
    if (isConstant(op))
      ++counts[Constants];
    else
      counts[Work] += !isTerminator(op) + op->getNumSuccessors();
    counts[FancyOps] += isFancy(op);
    counts[Wires] += op->getNumOperands();
    counts[Windows] += weighWindows(op);
    counts[Attributes] += weighAttributes(op);
    llvm::for_each(op->getResults(), countValue);
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        ++counts[Wires];
        llvm::for_each(block.getArguments(), countValue);
      }
    }
  }
  for (const Tensor &argument : specimen.input)
    counts[Inputs] += complexityOf(argument);
  return counts;
}

} // namespace passfuzz::shrinking
