//===- Copies.cpp - Mutators that repeat a part of the program ------------===//
//
// Many passes look for two parts that are alike, and go wrong where those
// differ a little, or where something comes between them.
//
//===----------------------------------------------------------------------===//

#include "generators/Editing.h"
#include "mutators/Site.h"
#include "mutators/mutate/Mutations.h"

#include "mlir/IR/IRMapping.h"

namespace passfuzz::mutating {
using namespace edit;

/// Half of the time, makes one small edit, mostly in `copies`.
static LogicalResult vary(Mutation &mutation, ArrayRef<Operation *> copies) {
  if (mutation.random.chance(0.5))
    return success();
  llvm::for_each(copies, markWithContents);
  return mutation.random.pick({rewireOperand, rewireOperand, changeAttribute,
                               changeAttribute, changeFlag, changeFormula,
                               replaceOp, swapOperands})(mutation);
}

/// The op of the block of `op` that holds `use`, if there is one.
static Operation *holderOf(OpOperand &use, Operation *op) {
  return op->getBlock()->findAncestorOpInBlock(*use.getOwner());
}

/// A copy of `op` that serves one of its uses, and all after it.
static Operation *copyForLaterUses(Operation *op, Random &random) {
  OpOperand *first =
      random.pick(llvm::to_vector(llvm::make_pointer_range(op->getUses())));
  Operation *place = holderOf(*first, op);
  if (!place)
    return nullptr;
  Operation *copy = OpBuilder(place).clone(*op);
  unsigned position = first->getOperandNumber();
  op->replaceUsesWithIf(copy->getResults(), [&](OpOperand &use) {
    if (use.getOwner() == first->getOwner())
      return use.getOperandNumber() >= position;
    Operation *holder = holderOf(use, op);
    return holder && copy->isBeforeInBlock(holder);
  });
  return copy;
}

/// A copy of `op` that takes its result, and stands for it.
static Operation *copyOnResult(Operation *op) {
  OpBuilder builder(op);
  builder.setInsertionPointAfter(op);
  Operation *copy = builder.clone(*op);
  op->replaceAllUsesWith(copy);
  feedbackOf(copy)->set(op->getResult(0));
  return copy;
}

/// A copy of `op` just after it, or anywhere later in its block.
static Operation *copyLater(Operation *op, Random &random) {
  // A block need not end in a terminator.
  SmallVector<Operation *> places;
  for (Operation *place = op; place && !isTerminator(place);
       place = place->getNextNode())
    places.push_back(place);
  if (places.empty())
    return nullptr;
  OpBuilder builder(op);
  builder.setInsertionPointAfter(random.chance(0.4) ? op : random.pick(places));
  return builder.clone(*op);
}

LogicalResult duplicateOp(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return isStatement(op) || feedbackOf(op) ||
           (op->getNumResults() > 0 && !isConstant(op) && !isTerminator(op) &&
            isInPlainBlock(op));
  });
  if (!op)
    return failure();
  Random &random = mutation.random;
  // Only the entry's own block can return what a copy leaves unused.
  bool mayStandAlone =
      op->getNumResults() == 0 || op->getParentOp() == mutation.entry;
  bool isShared = isInPlainBlock(op) && llvm::hasNItemsOrMore(op->getUses(), 2);
  const double weights[] = {2.0 * isShared, 1.0 * bool(feedbackOf(op)),
                            mayStandAlone ? 1 : 1e-9};
  size_t way = random.weighted(weights);
  Operation *copy = way == 0   ? copyForLaterUses(op, random)
                    : way == 1 ? copyOnResult(op)
                               : copyLater(op, random);
  return copy ? vary(mutation, copy) : failure();
}

LogicalResult nestOp(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return has(op, OpModel::HoldsStatements) && isInPlainBlock(op) &&
           (has(op, OpModel::Choice) || has(op, OpModel::CountedLoop));
  });
  if (!op)
    return failure();
  Region &region = op->getRegion(mutation.random.below(op->getNumRegions()));
  if (region.empty())
    return failure();
  Operation *exit = region.front().getTerminator();
  OpBuilder builder(exit);
  // The copy has a condition and bounds of its own, for an edit to change.
  IRMapping mapping;
  SmallVector<Operation *> copies;
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp();
        source && isPure(source) && !mapping.contains(operand))
      copies.push_back(source->clone(mapping));
  Operation *inner = op->clone(mapping);
  for (Operation *copy : copies)
    builder.insert(copy);
  builder.insert(inner);
  if (exit->getOperandTypes() == inner->getResultTypes())
    exit->setOperands(inner->getResults());
  if (copies.empty() || mutation.random.chance(0.5))
    copies.push_back(inner);
  return vary(mutation, copies);
}

LogicalResult mirrorRegion(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return op->getNumRegions() > 1 && has(op, OpModel::Choice) &&
           has(op, OpModel::HoldsStatements);
  });
  if (!op)
    return failure();
  auto regions = llvm::to_vector(llvm::make_pointer_range(op->getRegions()));
  mutation.random.shuffle(regions);
  if (regions[0]->empty())
    std::swap(regions[0], regions[1]);
  Region copy;
  IRMapping mapping;
  regions[0]->cloneInto(&copy, mapping);
  regions[1]->takeBody(copy);
  return vary(mutation,
              llvm::to_vector(llvm::make_pointer_range(regions[1]->getOps())));
}

/// The function or global that `op` names, if the module defines it.
static SymbolOpInterface symbolNamedBy(Operation *op, ModuleOp module) {
  for (NamedAttribute attribute : op->getAttrDictionary())
    if (auto name = dyn_cast<FlatSymbolRefAttr>(attribute.getValue()))
      if (auto symbol = module.lookupSymbol<SymbolOpInterface>(name.getAttr());
          symbol && symbol.isPrivate() && !symbol.isDeclaration())
        return symbol;
  return nullptr;
}

LogicalResult duplicateSymbol(Mutation &mutation) {
  ModuleOp module = mutation.module;
  Operation *user = pickOp(mutation, [&](Operation *op) {
    return symbolNamedBy(op, module) && !isTerminator(op) &&
           op->getParentOp() != module;
  });
  if (!user)
    return failure();
  SymbolOpInterface symbol = symbolNamedBy(user, module);
  Operation *copy = symbol->clone();
  AttrTypeReplacer renaming;
  renaming.addReplacement(
      [name = SymbolTable(module).insert(copy, symbol->getIterator())](
          FlatSymbolRefAttr) { return FlatSymbolRefAttr::get(name); });
  // The first symbol must keep a user.
  if (llvm::hasNItemsOrMore(user->getUses(), 2))
    user = copyForLaterUses(user, mutation.random);
  else if (llvm::count_if(opsIn(module), [&](Operation *op) {
             return symbolNamedBy(op, module) == symbol;
           }) == 1)
    user = copyLater(user, mutation.random);
  if (!user)
    return failure();
  renaming.replaceElementsIn(user);
  return vary(mutation, copy);
}

} // namespace passfuzz::mutating
