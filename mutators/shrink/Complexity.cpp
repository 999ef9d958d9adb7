//===- Complexity.cpp - The order that shrinking descends -----------------===//

#include "generators/Editing.h"
#include "mutators/Siblings.h"
#include "mutators/shrink/Moves.h"

namespace passfuzz::shrinking {
using namespace edit;

static Cost costOf(Operation *op) {
  auto *hook = hookOf(op, &OpModel::cost);
  Cost cost = hook ? (*hook)(op) : Cost();
  ArrayRef<StringRef> siblings = siblingsOf(op);
  if (std::optional<Access> access = Access::of(op))
    cost.isUnusual |= !access->map;
  else if (!siblings.empty())
    cost.isUnusual |= siblings.front() != op->getName().getStringRef();
  for (const Choices &choices : choicesOf(op))
    cost.attributes += choices.positionIn(op) != 0;
  cost.attributes += llvm::range_size(op->getDiscardableAttrs());
  return cost;
}

Complexity complexityOf(const Case &c) {
  enum {
    Work,
    SymbolicBounds,
    Constants,
    UnusualOps,
    Wires,
    Windows,
    Sizes,
    LongNumbers,
    UnusualTypes,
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
    counts[UnusualTypes] += !element.isInteger(32) && !element.isF32();
  };

  for (Operation *op : opsIn(c.module.get())) {
    std::optional<Tensor> contents = contentsOf(op);
    if (contents) {
      counts[Numbers] += 1 + weigh(*contents);
      counts[LongNumbers] += llvm::any_of(contents->elements, isLong);
    }
    // A smaller shape may need a constant of its own.
    if (isConstant(op) && isParameterType(op->getResultTypes()[0]))
      continue;
    if (isConstant(op))
      ++counts[Constants];
    else
      counts[Work] += !isTerminator(op) + op->getNumSuccessors();
    counts[SymbolicBounds] += boundsFromArguments(op).size();
    Cost cost = costOf(op);
    counts[UnusualOps] += cost.isUnusual;
    counts[Wires] += op->getNumOperands();
    counts[Windows] += cost.windows;
    counts[Attributes] += cost.attributes;
    llvm::for_each(op->getResults(), countValue);
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        ++counts[Wires];
        llvm::for_each(block.getArguments(), countValue);
      }
    }
  }
  for (const Tensor &argument : c.input.value_or(Input())) {
    counts[Inputs] += weigh(argument);
    counts[LongNumbers] += llvm::any_of(argument.elements, isLong);
  }
  return counts;
}

} // namespace passfuzz::shrinking
