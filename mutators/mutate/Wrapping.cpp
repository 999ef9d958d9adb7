//===- Wrapping.cpp - Mutators that hide what an op does ------------------===//
//
// A pass that looks at one op is often misled once a loop, a branch, a call or
// a second name stands between that op and the others.
//
//===----------------------------------------------------------------------===//

#include "generators/Editing.h"
#include "generators/small/Examples.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/IR/IRMapping.h"

namespace passfuzz::mutating {
using namespace edit;

//===--- Loops and branches ---===//

/// Subscripts stay outside: they would cease to be valid affine operands.
static Operation *pickWrappable(Mutation &mutation) {
  return pickOp(mutation, [](Operation *op) {
    return isStatement(op) ||
           (feedbackOf(op) && !op->getResultTypes()[0].isIndex() &&
            isInPlainBlock(op));
  });
}

static LogicalResult wrap(Operation *op, OpOperand *feedback,
                          Wrapper::Kind kind, Mutation &mutation) {
  ArrayRef<Wrapper> wrappers = entriesFor<Wrapper>(op);
  auto weights = llvm::map_to_vector(wrappers, [&](const Wrapper &wrapper) {
    return wrapper.kind == kind ? wrapper.weight(mutation.module) : 0;
  });
  while (llvm::any_of(weights, [](double weight) { return weight > 0; })) {
    size_t chosen = mutation.random.weighted(weights);
    if (succeeded(wrappers[chosen].wrap(op, feedback, mutation)))
      return success();
    weights[chosen] = 0;
  }
  return failure();
}

LogicalResult wrapInLoop(Mutation &mutation) {
  Operation *op = pickWrappable(mutation);
  return op ? wrap(op, feedbackOf(op), Wrapper::Loop, mutation) : failure();
}

LogicalResult wrapInBranch(Mutation &mutation) {
  Operation *op = pickWrappable(mutation);
  return op ? wrap(op, feedbackOf(op), Wrapper::Branch, mutation) : failure();
}

/// Has a branch choose between the value of `use` and another.
static LogicalResult chooseByBranch(OpOperand &use, Mutation &mutation) {
  Value old = use.get();
  Operation *user = use.getOwner();
  auto *accepts = hookOf(user, &OpModel::accepts);
  Value other = pickValue(user, mutation.random, [&](Value value) {
    return value != old && value.getType() == old.getType() &&
           (!accepts || (*accepts)(user, use, value));
  });
  if (!other && isArgumentType(old.getType()) &&
      scopeOf(user) == mutation.entry)
    other = addArgument(mutation.entry, old.getType());
  if (!other)
    return failure();
  // The branch is written around an op that stands for `other`.
  OpBuilder builder(user);
  auto standIn = UnrealizedConversionCastOp::create(builder, user->getLoc(),
                                                    old.getType(), old);
  use.set(standIn.getResult(0));
  if (failed(
          wrap(standIn, &standIn->getOpOperand(0), Wrapper::Branch, mutation)))
    return failure();
  standIn.replaceAllUsesWith(ValueRange(other));
  standIn.erase();
  return success();
}

LogicalResult branchOperand(Mutation &mutation) {
  OpOperand *use = pickUse(mutation, [](OpOperand &use) {
    return isInPlainBlock(use.getOwner()) && !use.get().getType().isIndex();
  });
  return use ? chooseByBranch(*use, mutation) : failure();
}

//===--- Calls ---===//

/// Whether `op`, which may be null, gives one value wherever it stands, as a
/// constant or the address of a global does.
static bool needsNothing(Operation *op) {
  return op && op->getNumOperands() + op->getNumRegions() == 0 && isPure(op);
}

static bool canMoveToCallee(Operation *op, const Mutation &mutation) {
  // Stack memory must not be returned.
  return !isConstant(op) && !isTerminator(op) && isInPlainBlock(op) &&
         scopeOf(op) == mutation.entry &&
         !hasEffect<MemoryEffects::Allocate>(op) &&
         llvm::none_of(op->getResults(),
                       [](Value result) { return isParameter(result); });
}

static LogicalResult moveToCallee(Operation *op, Mutation &mutation) {
  auto callee = func::FuncOp::create(
      op->getLoc(), "callee",
      FunctionType::get(op->getContext(), {}, op->getResultTypes()));
  callee.setPrivate();
  SymbolTable(mutation.module).insert(callee, mutation.entry->getIterator());
  auto inside = OpBuilder::atBlockEnd(callee.addEntryBlock());
  IRMapping mapping;
  SmallVector<Value> operands;
  for (Value input : small::inputsOf(op)) {
    if (needsNothing(input.getDefiningOp()))
      inside.clone(*input.getDefiningOp(), mapping);
    else
      mapping.map(operands.emplace_back(input),
                  addArgument(callee, input.getType()));
  }
  func::ReturnOp::create(inside, op->getLoc(),
                         inside.clone(*op, mapping)->getResults());
  OpBuilder outside(op);
  op->replaceAllUsesWith(
      func::CallOp::create(outside, op->getLoc(), callee, operands));
  op->erase();
  return success();
}

LogicalResult wrapInCall(Mutation &mutation) {
  Operation *op = pickOp(
      mutation, [&](Operation *op) { return canMoveToCallee(op, mutation); });
  return op ? moveToCallee(op, mutation) : failure();
}

//===--- Buffers ---===//

static bool isPlainBuffer(Value value) {
  return isa<MemRefType>(value.getType()) && isArgumentType(value.getType()) &&
         ScalarType::of(value.getType());
}

static const BufferWriter &bufferWriter(Value buffer) {
  return Registry::of(buffer.getContext()).all<BufferWriter>().front();
}

/// Whether `buffer` is an argument of the entry, or an allocation that is never
/// freed.
static bool canChangeStorage(Value buffer, const Mutation &mutation) {
  Operation *source = buffer.getDefiningOp();
  return isPlainBuffer(buffer) &&
         (source ? hasEffect<MemoryEffects::Allocate>(source, buffer)
                 : buffer.getParentRegion()->getParentOp() == mutation.entry) &&
         llvm::none_of(buffer.getUsers(), [](Operation *user) {
           return isDeallocation(user) || isTerminator(user);
         });
}

/// Puts a new global or a new allocation in the place of `buffer`.
static void replaceBuffer(Value buffer, Random &random) {
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(buffer.getUses()));
  OpBuilder builder(buffer.getContext());
  builder.setInsertionPointAfterValue(buffer);
  Value fresh =
      random.chance(0.5)
          ? makeConstant(builder, buffer.getType(),
                         drawTensor(*ScalarType::of(buffer.getType()),
                                    sizesOf(buffer), Flavor::Small, random))
          : bufferWriter(buffer).writeLocal(builder, buffer, random);
  for (OpOperand *use : uses)
    use->set(fresh);
}

LogicalResult changeStorage(Mutation &mutation) {
  OpOperand *use = pickUse(mutation, [&](OpOperand &use) {
    return canChangeStorage(use.get(), mutation);
  });
  if (use)
    replaceBuffer(use->get(), mutation.random);
  return success(use != nullptr);
}

LogicalResult hideAccess(Mutation &mutation) {
  Random &random = mutation.random;
  // A pass looks out for writes more than for reads.
  bool needsWrite = random.chance(0.5);
  OpOperand *use = pickUse(mutation, [&](OpOperand &use) {
    return isPlainBuffer(use.get()) &&
           canMoveToCallee(use.getOwner(), mutation) &&
           (!needsWrite ||
            hasEffect<MemoryEffects::Write>(use.getOwner(), use.get()));
  });
  if (!use)
    return failure();
  // A pass trusts most what it knows about globals and allocations.
  if (canChangeStorage(use->get(), mutation) && random.chance(0.7))
    replaceBuffer(use->get(), random);
  Value buffer = use->get();
  OpBuilder builder(use->getOwner());
  bool isGlobal = needsNothing(buffer.getDefiningOp());
  enum Way : uint8_t { Branch, View, Call, SecondName };
  switch (Way(random.weighted({1, 1, isGlobal ? 1.5 : 0.5, 1.0 * isGlobal}))) {
  case Branch:
    return chooseByBranch(*use, mutation);
  case View:
    use->set(bufferWriter(buffer).writeView(builder, buffer, random));
    break;
  case Call:
    return moveToCallee(use->getOwner(), mutation);
  case SecondName:
    use->set(builder.clone(*buffer.getDefiningOp())->getResult(0));
  }
  return success();
}

} // namespace passfuzz::mutating
