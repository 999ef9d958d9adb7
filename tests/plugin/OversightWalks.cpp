//===- OversightWalks.cpp - Plain walks that overlook a case --------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace planted;

/// sqrt(x * x) is |x| only if the square neither overflows nor underflows.
static void foldRootOfSquare(RewriterBase &rewriter, math::SqrtOp op) {
  auto square = op.getOperand().getDefiningOp<arith::MulFOp>();
  if (square && square.getLhs() == square.getRhs())
    rewriter.replaceOpWithNewOp<math::AbsFOp>(op, square.getLhs());
}

/// A carried value is invariant if it yields itself, not any carried value.
static void forwardCarriedValues(RewriterBase &rewriter, scf::ForOp op) {
  for (auto [init, yielded, result] : llvm::zip_equal(
           op.getInitArgs(), op.getYieldedValues(), op.getResults()))
    if (result.getType().isIntOrIndexOrFloat() &&
        llvm::is_contained(op.getRegionIterArgs(), yielded))
      rewriter.replaceAllUsesWith(result, init);
}

/// Whether `loop` has constant bounds, and runs at least once.
static bool isKnownToRun(affine::AffineForOp loop) {
  return loop.hasConstantBounds() &&
         loop.getConstantLowerBound() < loop.getConstantUpperBound();
}

/// The counter ends a step below the bound only if the step divides the span.
static void foldLastCounter(RewriterBase &rewriter, affine::AffineForOp op) {
  if (!isKnownToRun(op))
    return;
  for (auto [yielded, result] :
       llvm::zip_equal(op.getYieldedValues(), op.getResults())) {
    if (yielded != op.getInductionVar())
      continue;
    Value last = arith::ConstantIndexOp::create(
        rewriter, op.getLoc(), op.getConstantUpperBound() - op.getStepAsInt());
    rewriter.replaceAllUsesWith(result, last);
  }
}

/// Proves each constraint non-negative, though an equality must be zero.
static void inlineProvenBranch(RewriterBase &rewriter, affine::AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  SmallVector<std::optional<int64_t>> lower, upper;
  for (Value operand : op->getOperands()) {
    lower.push_back(getConstantIntValue(operand));
    upper.push_back(lower.back());
    affine::AffineForOp loop = affine::getForInductionVarOwner(operand);
    if (loop && isKnownToRun(loop)) {
      lower.back() = loop.getConstantLowerBound();
      upper.back() = loop.getConstantUpperBound() - 1;
    }
  }
  for (AffineExpr constraint : set.getConstraints()) {
    if (!constraint.isPureAffine())
      return;
    std::optional<int64_t> least =
        getBoundForAffineExpr(constraint, set.getNumDims(), set.getNumSymbols(),
                              lower, upper, /*isUpper=*/false);
    if (!least || *least < 0)
      return;
  }
  Operation *yield = op.getThenBlock()->getTerminator();
  rewriter.inlineBlockBefore(op.getThenBlock(), op);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

/// Whether `other` cannot be an alias of `buffer`, as that is an allocation.
static bool isApartFrom(Value buffer, Value other) {
  auto isAllocation = [](Value value) {
    return isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
        value.getDefiningOp());
  };
  auto argument = dyn_cast<BlockArgument>(other);
  bool isParameter =
      argument && argument.getOwner()->isEntryBlock() &&
      isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return buffer != other && isAllocation(buffer) &&
         (isParameter || isAllocation(other));
}

/// Looks for stores to the target since the copy, but not to its source.
static void loadPastCopy(RewriterBase &rewriter, memref::LoadOp op) {
  Value buffer = op.getMemRef();
  for (Operation *at = op->getPrevNode(); at; at = at->getPrevNode()) {
    auto copy = dyn_cast<memref::CopyOp>(at);
    if (copy && copy.getTarget() == buffer &&
        isa<MemRefType>(copy.getSource().getType())) {
      rewriter.modifyOpInPlace(
          op, [&] { op.getMemrefMutable().set(copy.getSource()); });
      return;
    }
    auto store = dyn_cast<memref::StoreOp>(at);
    if (store ? !isApartFrom(buffer, store.getMemRef())
              : !isMemoryEffectFree(at) && !isa<memref::LoadOp>(at))
      return;
  }
}

/// maxnumf and minnumf ignore a NaN, and the ops that replace them do not.
static void expandPrivateAtomic(RewriterBase &rewriter,
                                memref::AtomicRMWOp op) {
  using Kind = arith::AtomicRMWKind;
  Kind kind = op.getKind();
  if (!isa<FunctionOpInterface>(op->getParentOp()) || kind == Kind::assign)
    return;
  if (kind == Kind::maxnumf || kind == Kind::minnumf)
    kind = kind == Kind::maxnumf ? Kind::maximumf : Kind::minimumf;
  Location loc = op.getLoc();
  Value old =
      memref::LoadOp::create(rewriter, loc, op.getMemref(), op.getIndices());
  Value updated =
      arith::getReductionOp(kind, rewriter, loc, old, op.getValue());
  if (!updated)
    return rewriter.eraseOp(old.getDefiningOp());
  memref::StoreOp::create(rewriter, loc, updated, op.getMemref(),
                          op.getIndices());
  rewriter.replaceOp(op, old);
}

/// A mask is full only if it is in every dimension, not just in the last.
static void dropFullMask(RewriterBase &rewriter, vector::TransferReadOp op) {
  if (!op.getMask())
    return;
  auto mask = op.getMask().getDefiningOp<vector::ConstantMaskOp>();
  if (mask && mask.getVectorType().getRank() != 0 &&
      mask.getMaskDimSizes().back() == mask.getVectorType().getShape().back())
    rewriter.modifyOpInPlace(op, [&] { op.getMaskMutable().clear(); });
}

/// An output holds the value of its fill only until a reduction updates it.
static void inlineFills(RewriterBase &rewriter, linalg::GenericOp op) {
  if (!op.hasPureTensorSemantics())
    return;
  for (OpOperand &operand : op->getOpOperands()) {
    auto fill = operand.get().getDefiningOp<linalg::FillOp>();
    BlockArgument element = op.getMatchingBlockArgument(&operand);
    if (fill && fill.getInputs()[0].getType() == element.getType())
      rewriter.replaceAllUsesWith(element, fill.getInputs()[0]);
  }
}

std::vector<PassSpec> planted::oversightWalkPasses() {
  return {
      {"planted-69-root-of-square", "Folds sqrt(x * x) to |x|",
       onEach(foldRootOfSquare)},
      {"planted-70-swapped-carry", "Takes swapped loop values for invariant",
       onEach(forwardCarriedValues)},
      {"planted-71-last-counter", "Ends a counter a step below its bound",
       onEach(foldLastCounter)},
      {"planted-72-proven-equality", "Proves an equality as an inequality",
       onEach(inlineProvenBranch)},
      {"planted-74-load-of-copy", "Loads from a source that has changed",
       onEach(loadPastCopy)},
      {"planted-76-atomic-extremum", "Expands an atomic maxnumf to maximumf",
       onEach(expandPrivateAtomic)},
      {"planted-80-full-mask", "Looks only at the last dimension of a mask",
       onEach(dropFullMask)},
      {"planted-83-filled-accumulator", "Inlines the fill of an accumulator",
       onEach(inlineFills)},
  };
}
