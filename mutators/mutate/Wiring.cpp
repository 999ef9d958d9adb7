//===- Wiring.cpp - Mutators that change what feeds what ------------------===//

#include "generators/Editing.h"
#include "mutators/Siblings.h"
#include "mutators/Site.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace passfuzz::mutating {
using namespace edit;

static bool isEmptyTensor(Value value) {
  Operation *op = value.getDefiningOp();
  return op && isa<TensorType>(value.getType()) && has(op, OpModel::NoContents);
}

/// The operands of `op`, of the ops that give those, and of the op around it.
static DenseSet<Value> valuesNear(Operation *op) {
  DenseSet<Value> near(llvm::from_range, op->getParentOp()->getOperands());
  for (Value operand : op->getOperands()) {
    near.insert(operand);
    if (Operation *source = operand.getDefiningOp())
      near.insert_range(source->getOperands());
  }
  return near;
}

LogicalResult rewireOperand(Mutation &mutation) {
  OpOperand *use = pickUse(mutation, [](OpOperand &) { return true; });
  if (!use)
    return failure();
  Value old = use->get();
  Operation *op = use->getOwner();
  auto *accepts = hookOf(op, &OpModel::accepts);
  // Many patterns want one value twice, as in `(x + y) - y`.
  DenseSet<Value> near;
  if (mutation.random.chance(0.35))
    near = valuesNear(op);
  Value other = pickValue(op, mutation.random, [&](Value value) {
    return value != old && value.getType() == old.getType() &&
           (near.empty() || near.contains(value)) && !isEmptyTensor(value) &&
           (!accepts || (*accepts)(op, *use, value));
  });
  if (other)
    use->set(other);
  return success(other != nullptr);
}

/// `x / x` hides what a pass gets wrong about `x / y`, and a pattern may need
/// the same `y` in several places.
LogicalResult splitValue(Mutation &mutation) {
  OpOperand *chosen = pickUse(mutation, [&](OpOperand &use) {
    return !use.get().hasOneUse() && isArgumentType(use.get().getType()) &&
           scopeOf(use.getOwner()) == mutation.entry;
  });
  if (!chosen)
    return failure();
  Value old = chosen->get();
  old.replaceUsesWithIf(
      addArgument(mutation.entry, old.getType()), [&](OpOperand &use) {
        return &use == chosen || (isFree(use) && mutation.random.chance(0.3));
      });
  return success();
}

/// Two different operands of one type.
static std::optional<std::pair<OpOperand *, OpOperand *>> twins(Operation *op) {
  for (OpOperand &first : op->getOpOperands())
    for (OpOperand &second :
         op->getOpOperands().drop_front(first.getOperandNumber() + 1))
      if (first.get() != second.get() &&
          first.get().getType() == second.get().getType() && isFree(first) &&
          isFree(second))
        return std::pair(&first, &second);
  return std::nullopt;
}

LogicalResult swapOperands(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return !isa<func::ReturnOp>(op) && twins(op);
  });
  if (!op)
    return failure();
  auto [first, second] = *twins(op);
  Value old = first->get();
  first->set(second->get());
  second->set(old);
  return success();
}

LogicalResult repeatOperand(Mutation &mutation) {
  Operation *op = pickOp(
      mutation, [](Operation *op) { return has(op, OpModel::Variadic); });
  if (!op)
    return failure();
  unsigned count = op->getNumOperands();
  Value repeated = op->getOperand(mutation.random.below(count));
  op->insertOperands(mutation.random.below(count + 1), repeated);
  return propagateShapes(mutation.module);
}

/// The operand through which data enters `op`, if a copy of `op` could be given
/// another.
static OpOperand *dataOperandOf(Operation *op) {
  if (!op || op->getNumResults() != 1 || op->getNumRegions() > 0 ||
      !isMemoryEffectFree(op))
    return nullptr;
  for (OpOperand &use : op->getOpOperands())
    if (isFree(use) && !isConstant(use.get().getDefiningOp()))
      return &use;
  return nullptr;
}

/// Many patterns want the same kind of op on both sides, as in `-x * -y`.
LogicalResult mirrorOperand(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    auto pair = isa<func::ReturnOp>(op) ? std::nullopt : twins(op);
    return pair && (dataOperandOf(pair->first->get().getDefiningOp()) ||
                    dataOperandOf(pair->second->get().getDefiningOp()));
  });
  if (!op)
    return failure();
  auto [model, other] = *twins(op);
  if (!dataOperandOf(model->get().getDefiningOp()) ||
      (dataOperandOf(other->get().getDefiningOp()) &&
       mutation.random.chance(0.5)))
    std::swap(model, other);
  Operation *copy = OpBuilder(op).clone(*model->get().getDefiningOp());
  OpOperand &data = *dataOperandOf(copy);
  Value old = data.get(), fresh = other->get();
  if (fresh.getType() != old.getType())
    fresh = pickValue(copy, mutation.random, [&](Value value) {
      return value != old && value.getType() == old.getType() &&
             !isEmptyTensor(value);
    });
  if (!fresh && isArgumentType(old.getType()) && scopeOf(op) == mutation.entry)
    fresh = addArgument(mutation.entry, old.getType());
  data.set(fresh ? fresh : old);
  other->set(copy->getResult(0));
  return success();
}

LogicalResult replaceOp(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    // Stack memory must not be freed or returned.
    return siblingsOf(op).size() > 1 &&
           !isa<BaseMemRefType>(op->getResultTypes().empty()
                                    ? op->getOperand(0).getType()
                                    : op->getResult(0).getType());
  });
  if (!op)
    return failure();
  SmallVector<StringRef> names(siblingsOf(op));
  llvm::erase(names, op->getName().getStringRef());
  // The plainer ops come first, and they keep results exact and defined.
  size_t bound = mutation.random.below(names.size()) + 1;
  size_t choice =
      mutation.random.chance(0.5) ? bound - 1 : mutation.random.below(bound);
  return replaceBySibling(op, names[choice]);
}

LogicalResult operandToConstant(Mutation &mutation) {
  OpOperand *use = pickUse(mutation, [](OpOperand &use) {
    Type type = use.get().getType();
    return !isa<func::ReturnOp>(use.getOwner()) &&
           !isConstant(use.get().getDefiningOp()) && isResultType(type) &&
           ScalarType::of(type);
  });
  if (!use)
    return failure();
  Random &random = mutation.random;
  Value old = use->get();
  ScalarType type = *ScalarType::of(old.getType());
  Flavor flavor = getElementTypeOrSelf(old).isIndex()
                      ? Flavor::Tame
                      : random.pick({Flavor::Boundary, Flavor::Small});
  Tensor contents = drawTensor(type, likelyShape(old), flavor, random);
  if (contents.size() > 0 && random.chance(0.6))
    contents.elements.assign(contents.size(),
                             random.chance(0.5)
                                 ? scalarOf(type, random.between(-1, 2))
                                 : Scalar(contents.elements.front()));
  OpBuilder builder(use->getOwner());
  Value constant = makeConstant(builder, old.getType(), contents);
  if (constant)
    use->set(constant);
  return success(constant != nullptr);
}

LogicalResult constantToArgument(Mutation &mutation) {
  OpOperand *use = pickUse(mutation, [&](OpOperand &use) {
    Operation *op = use.getOwner();
    return isConstant(use.get().getDefiningOp()) &&
           isArgumentType(use.get().getType()) && scopeOf(op) == mutation.entry;
  });
  if (use)
    use->set(addArgument(mutation.entry, use->get().getType()));
  return success(use != nullptr);
}

LogicalResult returnValue(Mutation &mutation) {
  if (!mutation.entry)
    return failure();
  Operation *exit = mutation.entry.getBody().back().getTerminator();
  Value value = pickValue(exit, mutation.random, [&](Value value) {
    return isa<OpResult>(value) && !isConstant(value.getDefiningOp()) &&
           !isEmptyTensor(value) && isResultType(value.getType()) &&
           !llvm::is_contained(exit->getOperands(), value);
  });
  return value ? addResult(mutation.entry, value) : failure();
}

} // namespace passfuzz::mutating
