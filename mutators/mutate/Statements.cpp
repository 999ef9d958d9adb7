//===- Statements.cpp - Mutators that add, remove and move ops ------------===//

#include "generators/Editing.h"
#include "generators/Subscripts.h"
#include "mutators/Formula.h"
#include "mutators/mutate/Mutations.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"

namespace passfuzz::mutating {
using namespace edit;

/// Whether any op may be put beside `op`: not so in the body of a linalg op or
/// of a reduction.
static bool isInPlainBlock(Operation *op) {
  for (op = op->getParentOp(); !isa<func::FuncOp>(op); op = op->getParentOp())
    if (!isa<affine::AffineForOp, affine::AffineIfOp, affine::AffineParallelOp,
             scf::ForOp, scf::IfOp, scf::ParallelOp, scf::WhileOp,
             scf::IndexSwitchOp, scf::ExecuteRegionOp>(op))
      return false;
  return true;
}

/// An op that is there for its effects alone.
static bool isStatement(Operation *op) {
  return op->getNumResults() == 0 && !isTerminator(op) &&
         !isa<SymbolOpInterface, memref::DeallocOp>(op) && isInPlainBlock(op);
}

/// An operand that the only result of `op` could be fed back into.
static OpOperand *feedbackOf(Operation *op) {
  if (op->getNumResults() != 1 || isa<BaseMemRefType>(op->getResultTypes()[0]))
    return nullptr;
  for (OpOperand &use : llvm::reverse(op->getOpOperands()))
    if (use.get().getType() == op->getResultTypes()[0] && !isParameter(use) &&
        !isConstant(use.get().getDefiningOp()))
      return &use;
  return nullptr;
}

LogicalResult growProgram(Mutation &mutation) {
  return generatorFor(mutation.module)
      .grow(mutation.entry, mutation.policy, mutation.random);
}

LogicalResult duplicateOp(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return isStatement(op) || feedbackOf(op);
  });
  if (!op)
    return failure();
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  Operation *copy = builder.clone(*op);
  if (OpOperand *feedback = feedbackOf(copy)) {
    op->replaceAllUsesWith(copy);
    feedback->set(op->getResult(0));
  }
  return success();
}

//===--- Wrapping ---===//

/// Subscripts stay outside: they would cease to be valid affine operands.
static Operation *pickWrappable(Mutation &mutation) {
  return pickOp(mutation, [](Operation *op) {
    return isStatement(op) ||
           (feedbackOf(op) && op->getResultTypes()[0].isIntOrFloat() &&
            isInPlainBlock(op));
  });
}

static bool prefersAffine(Mutation &mutation) {
  bool hasAffine = llvm::any_of(opsIn(mutation.entry), [](Operation *op) {
    return isa<affine::AffineDialect>(op->getDialect());
  });
  return mutation.random.chance(hasAffine ? 0.85 : 0.1);
}

/// Makes `values` all that `block`, of a new affine or scf op, yields.
static void setYield(Block &block, ValueRange values) {
  if (block.mightHaveTerminator())
    block.getTerminator()->erase();
  auto builder = OpBuilder::atBlockEnd(&block);
  Operation *parent = block.getParentOp();
  if (isa<affine::AffineDialect>(parent->getDialect()))
    affine::AffineYieldOp::create(builder, parent->getLoc(), values);
  else
    scf::YieldOp::create(builder, parent->getLoc(), values);
}

/// Moves `op` into `wrapper`, whose results take the place of its own.
static void moveInto(Operation *wrapper, Operation *op) {
  Block &body = wrapper->getRegion(0).front();
  op->replaceAllUsesWith(wrapper);
  op->moveBefore(&body, body.begin());
  setYield(body, op->getResults());
}

/// Adds `variable` to a subscript of each of some accesses in `loop`.
static void stride(Operation *loop, Value variable, Random &random) {
  for (Operation *op : opsIn(loop)) {
    std::optional<Access> access = Access::of(op);
    if (!access || !access->map || !access->map.getNumResults() ||
        random.chance(0.3))
      continue;
    Formula formula = formulasOf(op).front();
    AffineExpr &subscript = formula.exprs[random.below(formula.exprs.size())];
    subscript =
        subscript + getAffineDimExpr(formula.dims.size(), op->getContext());
    formula.dims.push_back(variable);
    formula.store();
  }
}

LogicalResult wrapInLoop(Mutation &mutation) {
  Operation *op = pickWrappable(mutation);
  if (!op)
    return failure();
  Random &random = mutation.random;
  OpOperand *feedback = feedbackOf(op);
  SmallVector<Value> inits;
  if (feedback)
    inits.push_back(feedback->get());
  int64_t lower = random.pick({0, 0, 1, -1});
  int64_t upper = lower + random.between(1, 5);
  int64_t step = random.pick({1, 1, 2, 3});

  OpBuilder builder(op);
  Operation *loop;
  if (prefersAffine(mutation)) {
    loop = affine::AffineForOp::create(builder, op->getLoc(), lower, upper,
                                       step, inits);
  } else {
    SmallVector<Value> bounds;
    for (int64_t number : {lower, upper, step})
      bounds.push_back(makeInteger(builder, builder.getIndexType(), number));
    loop = scf::ForOp::create(builder, op->getLoc(), bounds[0], bounds[1],
                              bounds[2], inits);
  }
  moveInto(loop, op);
  Block &body = loop->getRegion(0).front();
  if (feedback)
    feedback->set(body.getArgument(1));
  if (isa<affine::AffineForOp>(loop))
    stride(loop, body.getArgument(0), random);
  return success();
}

static Operation *makeAffineIf(Mutation &mutation, Operation *op) {
  Value dim = pickValue(mutation, op, [](Value value) {
    return isa<BlockArgument>(value) && affine::isValidDim(value);
  });
  if (!dim)
    return nullptr;
  Random &random = mutation.random;
  OpBuilder builder(op);
  AffineExpr d0 = builder.getAffineDimExpr(0);
  int64_t number = random.between(1, 3);
  AffineExpr constraint =
      random.pick({d0 - number, number - d0, d0 % (number + 1) - 1});
  return affine::AffineIfOp::create(
      builder, op->getLoc(), op->getResultTypes(),
      IntegerSet::get(1, 0, constraint, random.chance(0.3)), dim,
      /*withElseRegion=*/op->getNumResults() > 0);
}

static Operation *makeScfIf(Mutation &mutation, Operation *op) {
  Value tested = pickValue(mutation, op, [](Value value) {
    return value.getType().isSignlessIntOrIndex() &&
           !isConstant(value.getDefiningOp());
  });
  OpBuilder builder(op);
  if (!tested && mutation.entry->isAncestor(op))
    tested = addArgument(mutation.entry, builder.getI1Type());
  if (!tested)
    return nullptr;
  if (!tested.getType().isInteger(1)) {
    using enum arith::CmpIPredicate;
    Value bound =
        makeInteger(builder, tested.getType(), mutation.random.between(0, 3));
    tested = arith::CmpIOp::create(builder, op->getLoc(),
                                   mutation.random.pick({ne, slt, sgt, ult}),
                                   tested, bound);
  }
  return scf::IfOp::create(builder, op->getLoc(), op->getResultTypes(), tested,
                           /*withElseRegion=*/op->getNumResults() > 0);
}

LogicalResult wrapInBranch(Mutation &mutation) {
  Operation *op = pickWrappable(mutation);
  if (!op)
    return failure();
  Operation *branch =
      prefersAffine(mutation) ? makeAffineIf(mutation, op) : nullptr;
  if (!branch && !(branch = makeScfIf(mutation, op)))
    return failure();
  moveInto(branch, op);
  if (OpOperand *feedback = feedbackOf(op))
    setYield(branch->getRegion(1).front(), feedback->get());
  return success();
}

//===--- Removing and moving ---===//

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
    removeDeadCode(mutation.entry);
    return success();
  }
  if (OpOperand *feedback = feedbackOf(op))
    op->getResult(0).replaceAllUsesWith(feedback->get());
  op->erase();
  return success();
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
    if (isa<affine::AffineForOp, scf::ForOp>(neighbour))
      places.push_back(neighbour.getRegion(0).front().getTerminator());
  }
  if (Operation *parent = op->getParentOp(); !isa<func::FuncOp>(parent))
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
  auto statements = llvm::filter_to_vector(opsIn(mutation.module), isStatement);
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

static bool isPlainLoop(Operation *op) {
  return isa<affine::AffineForOp, scf::ForOp>(op) && op->getNumResults() == 0;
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

} // namespace passfuzz::mutating
