//===- Sites.cpp - Choosing where to mutate -------------------------------===//

#include "generators/Editing.h"
#include "mutators/Site.h"
#include "mutators/mutate/Mutations.h"

namespace passfuzz::mutating {
using namespace edit;

Operation *pickOp(Mutation &mutation, function_ref<bool(Operation *)> suits) {
  auto ops = llvm::filter_to_vector(opsIn(mutation.module), suits);

  if (llvm::any_of(ops, isAtSite) && mutation.random.chance(siteShare))
    llvm::erase_if(ops, std::not_fn(isAtSite));
  return ops.empty() ? nullptr : mutation.random.pick(ops);
}

bool isFree(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<BaseMemRefType>(use.get().getType()))
    return isa<func::CallOp>(op) ||
           hasEffect<MemoryEffects::Read>(op, use.get()) ||
           hasEffect<MemoryEffects::Write>(op, use.get());
  return !isParameter(use);
}

OpOperand *pickUse(Mutation &mutation, function_ref<bool(OpOperand &)> suits) {
  SmallVector<OpOperand *> uses;
  for (Operation *op : opsIn(mutation.module))
    for (OpOperand &use : op->getOpOperands())
      if (isFree(use) && suits(use))
        uses.push_back(&use);
  auto isNear = [](OpOperand *use) { return isAtSite(use->getOwner()); };
  if (llvm::any_of(uses, isNear) && mutation.random.chance(siteShare))
    llvm::erase_if(uses, std::not_fn(isNear));
  return uses.empty() ? nullptr : mutation.random.pick(uses);
}

bool isStatement(Operation *op) {
  return op->getNumResults() == 0 && !isTerminator(op) &&
         !isa<SymbolOpInterface>(op) && !isDeallocation(op) &&
         isInPlainBlock(op);
}

OpOperand *feedbackOf(Operation *op) {
  if (op->getNumResults() != 1 || isa<BaseMemRefType>(op->getResultTypes()[0]))
    return nullptr;
  for (OpOperand &use : llvm::reverse(op->getOpOperands()))
    if (use.get().getType() == op->getResultTypes()[0] && !isParameter(use) &&
        !isConstant(use.get().getDefiningOp()))
      return &use;
  return nullptr;
}

static bool isElementType(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  return type.isSignlessIntOrIndexOrFloat() && ScalarType::of(type);
}

bool isResultType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return !vector.isScalable() && isElementType(vector.getElementType());
  auto tensor = dyn_cast<RankedTensorType>(type);
  return isElementType(tensor ? tensor.getElementType() : type);
}

bool isArgumentType(Type type) {
  // An input would not have the dynamic sizes that the program needs.
  auto shaped = dyn_cast<ShapedType>(type);
  if (shaped && !shaped.hasStaticShape())
    return false;
  if (auto buffer = dyn_cast<MemRefType>(type))
    return buffer.getLayout().isIdentity() && !buffer.getMemorySpace() &&
           isElementType(buffer.getElementType());
  return isResultType(type);
}

LogicalResult addResult(func::FuncOp entry, Value value) {
  constexpr unsigned mostResults = 8;
  auto exits = entry.getOps<func::ReturnOp>();
  if (!llvm::hasSingleElement(exits) || !isResultType(value.getType()) ||
      entry.getNumResults() >= mostResults)
    return failure();
  func::ReturnOp exit = *exits.begin();
  if (value.getParentBlock() != exit->getBlock() ||
      llvm::is_contained(exit.getOperands(), value))
    return failure();
  exit.getOperandsMutable().append(value);
  updateFunctionType(entry);
  return success();
}

} // namespace passfuzz::mutating
