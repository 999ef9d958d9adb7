//===- Statements.cpp - Mutators that add, remove and move ops ------------===//

#include "generators/Editing.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/support/Verify.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::mutating {
using namespace edit;

LogicalResult growProgram(Mutation &mutation) {
  if (!mutation.entry)
    return failure();
  return generatorFor(mutation.module)
      .grow(mutation.entry, mutation.policy, mutation.random);
}

LogicalResult deleteOp(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return isStatement(op) || feedbackOf(op) ||
           (isa<func::ReturnOp>(op) && op->getNumOperands() > 1);
  });
  if (!op)
    return failure();
  if (auto exit = dyn_cast<func::ReturnOp>(op)) {
    exit->eraseOperand(mutation.random.below(exit.getNumOperands()));
    updateFunctionType(exit.getParentOp());
    // Otherwise the value would be returned again, for being unused.
    removeDeadCode(mutation.module, mutation.entry);
    return success();
  }
  if (OpOperand *feedback = feedbackOf(op))
    op->getResult(0).replaceAllUsesWith(feedback->get());
  op->erase();
  return success();
}

static bool isSimpleLoop(Operation *op) {
  return has(op, OpModel::CountedLoop) && has(op, OpModel::HoldsStatements);
}

/// The places just before which `op` would run in another order, or another
/// number of times.
static SmallVector<Operation *> destinationsOf(Operation *op) {
  SmallVector<Operation *> places;
  for (Operation &neighbour : *op->getBlock()) {
    if (&neighbour == op || isMemoryEffectFree(&neighbour) ||
        isTerminator(&neighbour))
      continue;
    places.push_back(neighbour.isBeforeInBlock(op) ? &neighbour
                                                   : neighbour.getNextNode());
    if (has(&neighbour, OpModel::HoldsStatements))
      for (Region &region : neighbour.getRegions())
        if (!region.empty())
          places.append({&region.front().front(), &region.front().back()});
  }
  if (Operation *parent = op->getParentOp(); !isa<FunctionOpInterface>(parent))
    places.append({parent, parent->getNextNode()});

  SetVector<Value> needed(op->operand_begin(), op->operand_end());
  for (Operation *inner : opsIn(op))
    for (Value operand : inner->getOperands())
      if (!op->isAncestor(operand.getParentRegion()->getParentOp()))
        needed.insert(operand);
  llvm::erase_if(places, [&](Operation *place) {
    SmallVector<Value> values = valuesBefore(place);
    return !llvm::all_of(
        needed, [&](Value value) { return llvm::is_contained(values, value); });
  });
  return places;
}

LogicalResult moveStatement(Mutation &mutation) {
  // The verifier refuses a move past a user.
  auto statements =
      llvm::filter_to_vector(opsIn(mutation.module), [](Operation *op) {
        return isStatement(op) ||
               (op->getNumResults() > 0 && isInPlainBlock(op) &&
                !isMemoryEffectFree(op));
      });
  mutation.random.shuffle(statements);
  for (Operation *op : statements) {
    SmallVector<Operation *> places = destinationsOf(op);
    if (!places.empty()) {
      op->moveBefore(mutation.random.pick(places));
      return success();
    }
  }
  return failure();
}

LogicalResult swapRegions(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return op->getNumRegions() > 1 && !isa<LoopLikeOpInterface>(op) &&
           has(op, OpModel::HoldsStatements) &&
           llvm::none_of(op->getRegions(), std::mem_fn(&Region::empty));
  });
  if (!op)
    return failure();
  unsigned first = mutation.random.below(op->getNumRegions() - 1);
  Region spare;
  spare.takeBody(op->getRegion(first));
  op->getRegion(first).takeBody(op->getRegion(first + 1));
  op->getRegion(first + 1).takeBody(spare);
  return success();
}

static bool isPlainLoop(Operation *op) {
  return isSimpleLoop(op) && op->getNumResults() == 0 &&
         op->getRegion(0).getNumArguments() == 1;
}

LogicalResult interchangeLoops(Mutation &mutation) {
  Operation *inner = pickOp(mutation, [](Operation *op) {
    return isPlainLoop(op) && isPlainLoop(op->getParentOp()) &&
           llvm::hasSingleElement(op->getBlock()->without_terminator()) &&
           !llvm::is_contained(op->getOperands(),
                               op->getBlock()->getArgument(0));
  });
  if (!inner)
    return failure();
  Operation *outer = inner->getParentOp();
  Block &outerBody = *inner->getBlock(),
        &innerBody = inner->getRegion(0).front();
  inner->moveBefore(outer);
  outerBody.getOperations().splice(outerBody.begin(), innerBody.getOperations(),
                                   innerBody.begin(),
                                   std::prev(innerBody.end()));
  outer->moveBefore(innerBody.getTerminator());
  return success();
}

/// The targets of any other, such as a call that may unwind, have their roles.
static bool isPlainBranch(Operation *op) {
  return isa<BranchOpInterface>(op) && isMemoryEffectFree(op);
}

/// The new target is a later block, so that no loop comes of it.
LogicalResult redirectBranch(Mutation &mutation) {
  auto branch =
      cast_if_present<BranchOpInterface>(pickOp(mutation, [](Operation *op) {
        return isPlainBranch(op) && op->getBlock()->getNextNode();
      }));
  if (!branch)
    return failure();
  Random &random = mutation.random;
  Region &region = *branch->getParentRegion();
  Block *target = random.pick(llvm::to_vector(llvm::make_pointer_range(
      llvm::make_range(++branch->getBlock()->getIterator(), region.end()))));
  SmallVector<Value> values;
  for (Type type : target->getArgumentTypes())
    values.push_back(pickValue(
        branch, random, [&](Value value) { return value.getType() == type; }));
  unsigned edge = random.below(branch->getNumSuccessors());
  if (target == branch->getSuccessor(edge) ||
      !llvm::all_of(target->getUsers(), isPlainBranch) ||
      llvm::is_contained(values, Value()))
    return failure();
  branch.getSuccessorOperands(edge).getMutableForwardedOperands().assign(
      values);
  branch->setSuccessor(target, edge);
  // Erasing a block must leave no use of its values behind.
  if (!isValidDraft(mutation.module))
    return failure();
  IRRewriter rewriter(branch);
  (void)eraseUnreachableBlocks(rewriter, region);
  return success();
}

} // namespace passfuzz::mutating
