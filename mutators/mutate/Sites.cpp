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

bool isResultType(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return tensor.hasStaticShape() && isResultType(tensor.getElementType());
  return type.isSignlessIntOrIndexOrFloat() && ScalarType::of(type);
}

bool isArgumentType(Type type) {
  if (auto buffer = dyn_cast<MemRefType>(type))
    return buffer.hasStaticShape() && buffer.getLayout().isIdentity() &&
           !buffer.getMemorySpace() && isResultType(buffer.getElementType());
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
