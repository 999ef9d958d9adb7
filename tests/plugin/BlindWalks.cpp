//===- BlindWalks.cpp - Plain walks that measure the search blind ---------===//
//
// These faults were written without a look at the generators, and must not be
// used for tuning.
//
//===----------------------------------------------------------------------===//

#include "Planted.h"

#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

/// Two carried values that yield the same may still differ on the first trip.
static void mergeCarriedValues(RewriterBase &rewriter, scf::ForOp op) {
  SmallVector<Value> yielded(op.getYieldedValues());
  for (auto [position, value] : llvm::enumerate(yielded)) {
    size_t first = llvm::find(yielded, value) - yielded.begin();
    if (first == position || !value.getType().isIntOrIndexOrFloat())
      continue;
    rewriter.replaceAllUsesWith(op.getRegionIterArg(position),
                                op.getRegionIterArg(first));
    rewriter.replaceAllUsesWith(op.getResult(position), op.getResult(first));
  }
}

/// An equality that fails on the first and the last trip may hold in between.
static void decideCounterTest(RewriterBase &rewriter, arith::CmpIOp op) {
  scf::ForOp loop = scf::getForInductionVarOwner(op.getLhs());
  APInt bound;
  if (!loop || op.getLhs() != loop.getInductionVar() ||
      !matchPattern(op.getRhs(), m_ConstantInt(&bound)))
    return;
  std::optional<int64_t> lower = getConstantIntValue(loop.getLowerBound());
  std::optional<int64_t> upper = getConstantIntValue(loop.getUpperBound());
  std::optional<int64_t> step = getConstantIntValue(loop.getStep());
  if (!lower || !upper || !step || *lower < 0 || *upper <= *lower || *step <= 0)
    return;
  auto holdsAt = [&](int64_t counter) {
    return arith::applyCmpPredicate(op.getPredicate(),
                                    APInt(bound.getBitWidth(), counter), bound);
  };
  int64_t last = *upper - 1 - (*upper - 1 - *lower) % *step;
  if (holdsAt(*lower) == holdsAt(last))
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        op, rewriter.getBoolAttr(holdsAt(last)));
}

/// The value of `expr`, if it is a constant of at most 32 bits.
static std::optional<int64_t> getSmallConstant(AffineExpr expr) {
  auto constant = dyn_cast<AffineConstantExpr>(expr);
  if (!constant || !llvm::isInt<32>(constant.getValue()))
    return std::nullopt;
  return constant.getValue();
}

/// Pairs a remainder that is never negative with a quotient that truncates.
static void pullOutOffsets(RewriterBase &rewriter, affine::AffineApplyOp op) {
  AffineMap map = op.getAffineMap();
  DenseMap<AffineExpr, AffineExpr> simpler;
  map.getResult(0).walk([&](AffineExpr expr) {
    if (expr.getKind() != AffineExprKind::FloorDiv &&
        expr.getKind() != AffineExprKind::CeilDiv)
      return;
    auto quotient = cast<AffineBinaryOpExpr>(expr);
    if (quotient.getLHS().getKind() != AffineExprKind::Add)
      return;
    auto sum = cast<AffineBinaryOpExpr>(quotient.getLHS());
    std::optional<int64_t> offset = getSmallConstant(sum.getRHS());
    std::optional<int64_t> divisor = getSmallConstant(quotient.getRHS());
    if (!offset || !divisor || *divisor <= 0 || std::abs(*offset) < *divisor)
      return;
    AffineExpr rest = sum.getLHS() + llvm::mod(*offset, *divisor);
    simpler[expr] =
        getAffineBinaryOpExpr(expr.getKind(), rest, quotient.getRHS()) +
        *offset / *divisor;
  });
  if (!simpler.empty())
    rewriter.modifyOpInPlace(op, [&] {
      op.setMap(map.replace(simpler, map.getNumDims(), map.getNumSymbols()));
    });
}

/// A lower bound may rise only by whole steps, or all the counters move.
static void shrinkLoopToGuard(RewriterBase &rewriter, affine::AffineIfOp op) {
  auto loop = dyn_cast<affine::AffineForOp>(op->getParentOp());
  if (!loop || !loop.hasConstantBounds() || loop.getNumResults() != 0 ||
      op.hasElse() || !llvm::all_of(*loop.getBody(), [&](Operation &other) {
        return &other == op.getOperation() || isMemoryEffectFree(&other);
      }))
    return;
  IntegerSet set = op.getIntegerSet();
  unsigned dims = set.getNumDims();
  SmallVector<Value> operands(op->getOperands());
  size_t dim = llvm::find(operands, loop.getInductionVar()) - operands.begin();
  if (dim >= dims)
    return;
  AffineExpr counter = rewriter.getAffineDimExpr(dim);
  auto evaluate = [&](AffineExpr expr) {
    return getSmallConstant(
        simplifyAffineExpr(expr, dims, set.getNumSymbols()));
  };
  int64_t lower = loop.getConstantLowerBound();
  int64_t upper = loop.getConstantUpperBound();
  for (AffineExpr constraint : set.getConstraints()) {
    if (!constraint.isPureAffine())
      continue;
    if (std::optional<int64_t> least = evaluate(counter - constraint))
      lower = std::max(lower, *least);
    if (std::optional<int64_t> most = evaluate(counter + constraint))
      upper = std::min(upper, *most + 1);
  }
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setConstantLowerBound(lower);
    loop.setConstantUpperBound(upper);
  });
}

/// In a loop, a write after the load comes before the load of the next trip.
static void forwardIntoRegions(RewriterBase &rewriter, memref::LoadOp op) {
  Operation *level = op;
  do {
    for (Operation *at = level->getPrevNode(); at; at = at->getPrevNode()) {
      auto store = dyn_cast<memref::StoreOp>(at);
      if (store && store.getMemRef() == op.getMemRef() &&
          llvm::equal(store.getIndices(), op.getIndices()))
        return rewriter.replaceOp(op, store.getValueToStore());
      if (!isMemoryEffectFree(at) && !isa<memref::LoadOp>(at))
        return;
    }
    level = level->getParentOp();
  } while (isa<scf::IfOp, scf::ForOp, affine::AffineForOp>(level));
}

/// The nearest op after `op` in its block that may touch memory, or null.
static Operation *nextEffect(Operation *op) {
  do
    op = op->getNextNode();
  while (op && isMemoryEffectFree(op));
  return op;
}

/// A copy into a cast or a reshape covers the buffer, but not into a subview.
static void dropStoreUnderCopy(RewriterBase &rewriter, memref::StoreOp op) {
  auto copy = dyn_cast_or_null<memref::CopyOp>(nextEffect(op));
  if (!copy ||
      !LocalAliasAnalysis().alias(copy.getSource(), op.getMemRef()).isNo())
    return;
  Value target = copy.getTarget();
  while (target != op.getMemRef()) {
    auto view = target.getDefiningOp<ViewLikeOpInterface>();
    if (!view)
      return;
    target = view.getViewSource();
  }
  rewriter.eraseOp(op);
}

/// Holds the distance against the load's length, but the store may be longer.
static void sinkStorePastLoad(RewriterBase &rewriter, vector::StoreOp op) {
  Operation *load = nextEffect(op);
  if (!isa_and_nonnull<vector::LoadOp, memref::LoadOp>(load) ||
      load->getOperand(0) != op.getBase() || op.getIndices().empty() ||
      isa<VectorType>(op.getMemRefType().getElementType()))
    return;
  auto type = dyn_cast<VectorType>(load->getResult(0).getType());
  auto written = getConstantIntValues(getAsOpFoldResult(op.getIndices()));
  auto read = getConstantIntValues(
      getAsOpFoldResult(ValueRange(load->getOperands().drop_front())));
  if (!written || !read || op.getVectorType().getRank() != 1 ||
      (type && (type.getRank() != 1 || type.isScalable())))
    return;
  uint64_t distance = llvm::AbsoluteDifference<uint64_t>(
      written->pop_back_val(), read->pop_back_val());
  uint64_t length = type ? type.getNumElements() : 1;
  if (*written != *read || distance >= length)
    rewriter.moveOpAfter(op, load);
}

/// Goes from the last insertion to the first, so an older one wins a position.
static void collectInsertions(RewriterBase &rewriter, tensor::InsertOp op) {
  RankedTensorType type = op.getDest().getType();
  if (!type.hasStaticShape() || type.getNumElements() > 64 ||
      llvm::any_of(op->getUsers(), llvm::IsaPred<tensor::InsertOp>))
    return;
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  SmallVector<Value> elements(type.getNumElements());
  Value base = op.getResult();
  while (auto insert = base.getDefiningOp<tensor::InsertOp>()) {
    auto indices = getConstantIntValues(getAsOpFoldResult(insert.getIndices()));
    if (!indices)
      return;
    for (auto [at, size] : llvm::zip_equal(*indices, type.getShape()))
      if (at < 0 || at >= size)
        return;
    elements[linearize(*indices, strides)] = insert.getScalar();
    base = insert.getDest();
  }
  if (!isa_and_nonnull<arith::ConstantOp, linalg::FillOp, tensor::SplatOp,
                       tensor::FromElementsOp>(base.getDefiningOp()))
    return;
  Location loc = op.getLoc();
  for (auto [position, element] : llvm::enumerate(elements)) {
    if (element)
      continue;
    SmallVector<Value> indices;
    for (int64_t at : delinearize(position, strides))
      indices.push_back(arith::ConstantIndexOp::create(rewriter, loc, at));
    element = tensor::ExtractOp::create(rewriter, loc, base, indices);
  }
  rewriter.replaceOpWithNewOp<tensor::FromElementsOp>(op, type, elements);
}

/// The sizes of an output are those of the loops only under an identity map.
static void foldIndexOfUnitLoop(RewriterBase &rewriter, linalg::IndexOp op) {
  auto generic = dyn_cast<linalg::GenericOp>(op->getParentOp());
  if (!generic || generic.getNumDpsInits() == 0)
    return;
  ArrayRef<int64_t> shape = generic.getShape(generic.getDpsInitOperand(0));
  if (op.getDim() < shape.size() && shape[op.getDim()] == 1)
    rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op, 0);
}

/// An op without a reduction may still read the old value of its output.
static void computeIntoTarget(RewriterBase &rewriter, linalg::CopyOp op) {
  Value source = op.getInputs()[0], target = op.getOutputs()[0];
  auto producer = source.getDefiningOp<linalg::LinalgOp>();
  if (!producer || source.getType() != target.getType() ||
      producer->getNumResults() != 1 || !isMemoryEffectFree(producer) ||
      producer.getNumReductionLoops() != 0 ||
      !producer.getIndexingMapsArray().back().isPermutation())
    return;
  auto direct = cast<linalg::LinalgOp>(rewriter.clone(*producer));
  direct.getDpsInitOperand(0)->set(target);
  rewriter.replaceOp(op, direct->getResults());
}

std::vector<PassSpec> planted::blindWalkPasses() {
  return {
      {"planted-136-equal-yields", "Merges carried values that start apart",
       onEach(mergeCarriedValues)},
      {"planted-137-counter-test", "Decides an equality at the ends of a loop",
       onEach(decideCounterTest)},
      {"planted-138-divided-offset", "Splits a negative offset wrongly",
       onEach(pullOutOffsets)},
      {"planted-139-guarded-loop", "Raises a lower bound by part of a step",
       onEach(shrinkLoopToGuard)},
      {"planted-140-back-edge", "Forwards a store into a loop that writes",
       onEach(forwardIntoRegions)},
      {"planted-141-partial-copy", "Takes a copy into a view to cover all",
       onEach(dropStoreUnderCopy)},
      {"planted-142-longer-store", "Sinks a store past a load that it overlaps",
       onEach(sinkStorePastLoad)},
      {"planted-143-insertion-order", "Keeps the older of two insertions",
       onEach(collectInsertions)},
      {"planted-144-unit-loop", "Takes the size of a loop from the output",
       onEach(foldIndexOfUnitLoop)},
      {"planted-145-retargeted-output", "Replaces an output that is read",
       onEach(computeIntoTarget)},
  };
}
