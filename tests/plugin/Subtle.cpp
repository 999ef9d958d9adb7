//===- Subtle.cpp - Plausible rewrites that miss one case -----------------===//

// These test the generators, and were written without reading them. Do not make
// one easier to find: teach the generators the kind of program that it needs.

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"

namespace planted {
namespace {

using namespace mlir::affine;

/// a >= b is not !(b > a) if either is NaN.
void negateComparison(RewriterBase &rewriter, tosa::GreaterEqualOp op) {
  Value less = tosa::GreaterOp::create(rewriter, op.getLoc(), op.getType(),
                                       op.getInput2(), op.getInput1());
  rewriter.replaceOpWithNewOp<tosa::LogicalNotOp>(op, op.getType(), less);
}

/// x - x is not zero for an infinity or a NaN.
void foldSubOfSelf(RewriterBase &rewriter, tosa::SubOp op) {
  auto type = cast<ShapedType>(op.getType());
  if (op.getInput1() == op.getInput2() && type.hasStaticShape())
    rewriter.replaceOpWithNewOp<tosa::ConstOp>(
        op, type, cast<ElementsAttr>(rewriter.getZeroAttr(type)));
}

/// A rounding shift by a constant still rounds, if the last bit out is a one.
void dropShiftRounding(RewriterBase &, tosa::ArithmeticRightShiftOp op) {
  DenseElementsAttr amount;
  if (matchPattern(op.getInput2(), m_Constant(&amount)) && amount.isSplat())
    op.setRound(false);
}

/// Double rounding differs for shifts above 31, on values near a tie.
void roundOnce(RewriterBase &, tosa::RescaleOp op) {
  if (op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND)
    op.setRoundingMode(tosa::RoundingMode::SINGLE_ROUND);
}

/// Two reverses cancel only along one axis.
void cancelReverses(RewriterBase &rewriter, tosa::ReverseOp op) {
  auto inner = op.getInput1().getDefiningOp<tosa::ReverseOp>();
  if (inner && inner.getInput1().getType() == op.getType())
    rewriter.replaceOp(op, inner.getInput1());
}

/// Evening out the padding keeps the shape, but moves every window.
void centrePadding(RewriterBase &, tosa::Conv2DOp op) {
  SmallVector<int64_t> pad(op.getPad());
  if ((pad[2] + pad[3]) % 2 != 0 || op.getDilation()[1] == 1)
    return;
  pad[2] = pad[3] = (pad[2] + pad[3]) / 2;
  op.setPad(pad);
}

/// A fast path for the innermost axis that forgets to ignore NaNs.
void propagateNaN(RewriterBase &, tosa::ReduceMaxOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getInput().getType());
  if (type && op.getAxis() + 1 == type.getRank())
    op.setNanMode(tosa::NanPropagationMode::PROPAGATE);
}

/// A shift rounds a negative quotient down, and a division toward zero.
void divideByShift(RewriterBase &rewriter, arith::DivSIOp op) {
  APInt divisor;
  if (!op.getType().isIntOrIndex() ||
      !matchPattern(op.getRhs(), m_ConstantInt(&divisor)) ||
      !divisor.isStrictlyPositive() || !divisor.isPowerOf2())
    return;
  Value amount = arith::ConstantOp::create(
      rewriter, op.getLoc(),
      rewriter.getIntegerAttr(op.getType(), divisor.logBase2()));
  rewriter.replaceOpWithNewOp<arith::ShRSIOp>(op, op.getLhs(), amount);
}

/// Adding a half rounds up at the float just below it, and at large odd ones.
void roundByAddingHalf(RewriterBase &rewriter, math::RoundOp op) {
  if (!isa<FloatType>(op.getType()))
    return;
  Location loc = op.getLoc();
  Value half = arith::ConstantOp::create(
      rewriter, loc, rewriter.getFloatAttr(op.getType(), 0.5));
  Value away = math::CopySignOp::create(rewriter, loc, half, op.getOperand());
  Value sum = arith::AddFOp::create(rewriter, loc, op.getOperand(), away);
  rewriter.replaceOpWithNewOp<math::TruncOp>(op, sum);
}

/// (a floordiv b) floordiv c is a floordiv (b * c), but ceildiv does not mix
/// in.
void mergeDivisions(RewriterBase &, AffineApplyOp op) {
  auto asDivision = [](AffineExpr expr) {
    bool divides = expr.getKind() == AffineExprKind::FloorDiv ||
                   expr.getKind() == AffineExprKind::CeilDiv;
    return divides ? cast<AffineBinaryOpExpr>(expr) : nullptr;
  };
  DenseMap<AffineExpr, AffineExpr> merged;
  AffineMap map = op.getMap();
  map.getResult(0).walk([&](AffineExpr expr) {
    AffineBinaryOpExpr outer = asDivision(expr);
    if (AffineBinaryOpExpr inner = outer ? asDivision(outer.getLHS()) : nullptr)
      merged[expr] = getAffineBinaryOpExpr(outer.getKind(), inner.getLHS(),
                                           inner.getRHS() * outer.getRHS());
  });
  if (!merged.empty())
    op.setMap(map.replace(merged, map.getNumDims(), map.getNumSymbols()));
}

/// max(0, s) is not s for a negative s.
void dropZeroBound(RewriterBase &, AffineForOp op) {
  AffineMap map = op.getLowerBoundMap();
  for (auto [position, bound] : llvm::enumerate(map.getResults()))
    if (bound == 0 && map.getNumResults() > 1)
      return op.setLowerBoundMap(map.dropResult(position));
}

/// Subscripts that are written differently may still be equal.
void forwardPastStore(RewriterBase &rewriter, AffineLoadOp op) {
  auto isSameCell = [&](auto access) {
    return access.getMemRef() == op.getMemRef() &&
           access.getMap() == op.getMap() &&
           llvm::equal(access.getIndices(), op.getIndices());
  };
  for (Operation *earlier = op; (earlier = earlier->getPrevNode());) {
    if (auto load = dyn_cast<AffineLoadOp>(earlier)) {
      if (isSameCell(load))
        return rewriter.replaceOp(op, load);
    } else if (auto store = dyn_cast<AffineStoreOp>(earlier)) {
      if (isSameCell(store))
        return rewriter.replaceOp(op, store.getValue());
      if (store.getMemRef() != op.getMemRef())
        return;
    } else if (!isMemoryEffectFree(earlier)) {
      return;
    }
  }
}

/// A loop that yields an invariant gives its initial value if it never runs.
void forwardInvariantYield(RewriterBase &rewriter, scf::ForOp op) {
  if (matchPattern(op.getUpperBound(), m_Constant()))
    return;
  for (auto [result, yielded] :
       llvm::zip(op.getResults(), op.getYieldedValues()))
    if (op.isDefinedOutsideOfLoop(yielded))
      rewriter.replaceAllUsesWith(result, yielded);
}

/// Different index values may hold the same number.
void extractPastInsert(RewriterBase &, tensor::ExtractOp op) {
  auto insert = op.getTensor().getDefiningOp<tensor::InsertOp>();
  auto isConstant = [](Value v) { return matchPattern(v, m_Constant()); };
  if (insert && !llvm::equal(insert.getIndices(), op.getIndices()) &&
      !llvm::all_of(op.getIndices(), isConstant))
    op.getTensorMutable().assign(insert.getDest());
}

/// One tensor that is passed twice may be read through two different maps.
void mergeEqualInputs(RewriterBase &rewriter, linalg::GenericOp op) {
  OperandRange inputs = op.getInputs();
  for (auto [position, input] : llvm::enumerate(inputs)) {
    size_t first = llvm::find(inputs, input) - inputs.begin();
    if (first != position && !op.getBody()->getArgument(position).use_empty())
      rewriter.replaceAllUsesWith(op.getBody()->getArgument(position),
                                  op.getBody()->getArgument(first));
  }
}

} // namespace

std::vector<PassSpec> subtlePasses() {
  return {
      {"planted-01-negated-comparison", "Rewrites a >= b as !(b > a)",
       onEach(negateComparison)},
      {"planted-02-sub-of-self", "Folds x - x to zero", onEach(foldSubOfSelf)},
      {"planted-03-shift-rounding", "Drops rounding from shifts by a splat",
       onEach(dropShiftRounding)},
      {"planted-04-double-round", "Rounds a rescale once", onEach(roundOnce)},
      {"planted-05-reverse-pair", "Cancels any two reverses",
       onEach(cancelReverses)},
      {"planted-06-conv-padding", "Centres the padding of a dilated conv2d",
       onEach(centrePadding)},
      {"planted-07-reduce-nan-mode",
       "Propagates NaNs in an innermost reduce_max", onEach(propagateNaN)},
      {"planted-08-divide-by-shift", "Turns divsi by 2^n into a shift",
       onEach(divideByShift)},
      {"planted-09-round-adds-half", "Expands round into trunc(x + 0.5)",
       onEach(roundByAddingHalf)},
      {"planted-10-nested-division", "Merges nested affine divisions",
       onEach(mergeDivisions)},
      {"planted-11-zero-lower-bound", "Takes a lower bound max(0, s) for s",
       onEach(dropZeroBound)},
      {"planted-12-forward-past-store",
       "Forwards past a store with other subscripts", onEach(forwardPastStore)},
      {"planted-13-invariant-yield", "Assumes that a dynamic scf.for runs",
       onEach(forwardInvariantYield)},
      {"planted-14-extract-past-insert",
       "Extracts past an insert with other indices", onEach(extractPastInsert)},
      {"planted-15-equal-inputs", "Merges the equal inputs of a generic",
       onEach(mergeEqualInputs)},
  };
}

} // namespace planted
