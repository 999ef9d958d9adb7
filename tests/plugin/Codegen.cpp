//===- Codegen.cpp - Faults in rewrites of vectors, slices and windows ----===//

#include "Planted.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace planted {
namespace {

using vector::CombiningKind;

/// Permutations do not commute.
void mergeTransposes(RewriterBase &rewriter, vector::TransposeOp op) {
  auto inner = op.getVector().getDefiningOp<vector::TransposeOp>();
  if (!inner)
    return;
  SmallVector<int64_t> order;
  for (int64_t dim : inner.getPermutation())
    order.push_back(op.getPermutation()[dim]);
  Value merged = vector::TransposeOp::create(rewriter, op.getLoc(),
                                             inner.getVector(), order);
  if (merged.getType() == op.getType())
    rewriter.replaceOp(op, merged);
}

/// Zero is neutral only to some kinds.
void dropZeroAccumulator(RewriterBase &, vector::ReductionOp op) {
  if (op.getAcc() && !op.isMasked() && matchPattern(op.getAcc(), m_Zero()))
    op.getAccMutable().clear();
}

/// The last lane is one past the end.
void assumeInBounds(RewriterBase &rewriter, vector::TransferReadOp op) {
  VectorType type = op.getVectorType();
  if (type.getRank() != 1 || type.isScalable() ||
      !op.getPermutationMap().isMinorIdentity())
    return;
  std::optional<int64_t> first = getConstantIntValue(op.getIndices().back());
  int64_t size = op.getShapedType().getShape().back();
  if (first && *first + type.getDimSize(0) - 1 <= size)
    op.setInBoundsAttr(rewriter.getBoolArrayAttr({true}));
}

/// Outer dimensions of one size keep the type in any order, but not the tiles.
void dropOuterPermutation(RewriterBase &, linalg::PackOp op) {
  ArrayRef<int64_t> outer = op.getAllOuterDims();
  if (op.getDestType().hasStaticShape() && llvm::all_equal(outer))
    op.removeOuterDimsPermAttr();
}

/// A slice goes back where it came from only if every offset is the same.
void dropSliceRoundTrip(RewriterBase &rewriter, tensor::InsertSliceOp op) {
  auto slice = op.getSource().getDefiningOp<tensor::ExtractSliceOp>();
  if (slice && slice.getSource() == op.getDest() &&
      op.getType().getRank() > 0 &&
      slice.getMixedOffsets().front() == op.getMixedOffsets().front())
    rewriter.replaceOp(op, op.getDest());
}

/// Consecutive lanes need not start at the first.
void dropConsecutiveShuffle(RewriterBase &rewriter, vector::ShuffleOp op) {
  ArrayRef<int64_t> mask = op.getMask();
  if (op.getType() == op.getV1().getType() && mask.size() > 1 &&
      llvm::equal(mask, llvm::seq<int64_t>(mask[0], mask[0] + mask.size())))
    rewriter.replaceOp(op, op.getV1());
}

/// An exclusive scan is shifted by a lane, whatever its kind.
void includeOwnLane(RewriterBase &, vector::ScanOp op) {
  if (op.getKind() == CombiningKind::MAXSI ||
      op.getKind() == CombiningKind::MINSI)
    op.setInclusive(true);
}

/// A dilation that equals the stride does not cancel against it.
void dropDilation(RewriterBase &rewriter, linalg::LinalgOp op) {
  auto dilations = op->getAttrOfType<DenseIntElementsAttr>("dilations");
  if (!dilations || dilations != op->getAttr("strides"))
    return;
  op->setAttr("dilations", rewriter.getOneAttr(dilations.getType()));
  op->removeAttr(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
}

/// Only a zero extension makes its result non-negative.
void compareExtendedUnsigned(RewriterBase &, vector::MultiDimReductionOp op) {
  if (op.getKind() == CombiningKind::MAXSI &&
      isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(
          op.getSource().getDefiningOp()))
    op.setKind(CombiningKind::MAXUI);
}

/// A strided slice of a padded tensor may end in the padding.
void sliceBeforePadding(RewriterBase &, tensor::ExtractSliceOp op) {
  auto pad = op.getSource().getDefiningOp<tensor::PadOp>();
  if (!pad || !pad.hasZeroLowPad() || !op.getOffsets().empty() ||
      !op.getSizes().empty() || !op.getStrides().empty())
    return;
  for (auto [offset, size, extent] :
       llvm::zip(op.getStaticOffsets(), op.getStaticSizes(),
                 pad.getSourceType().getShape()))
    if (offset + size > extent)
      return;
  op.getSourceMutable().assign(pad.getSource());
}

} // namespace

std::vector<PassSpec> codegenPasses() {
  return {
      {"planted-16-transpose-order", "Composes two transposes backwards",
       onEach(mergeTransposes)},
      {"planted-17-zero-accumulator", "Drops the zero from any reduction",
       onEach(dropZeroAccumulator)},
      {"planted-18-last-lane", "Takes a read one past the end for in bounds",
       onEach(assumeInBounds)},
      {"planted-19-outer-permutation", "Drops the permutation of a square pack",
       onEach(dropOuterPermutation)},
      {"planted-20-slice-round-trip", "Compares only the first offset",
       onEach(dropSliceRoundTrip)},
      {"planted-21-consecutive-shuffle", "Drops a shuffle of consecutive lanes",
       onEach(dropConsecutiveShuffle)},
      {"planted-22-exclusive-scan", "Makes scans of min and max inclusive",
       onEach(includeOwnLane)},
      {"planted-23-dilation", "Drops a dilation that equals the stride",
       onEach(dropDilation)},
      {"planted-24-extended-maximum", "Takes extended lanes for non-negative",
       onEach(compareExtendedUnsigned)},
      {"planted-25-slice-of-pad", "Ignores the strides of a slice of a pad",
       onEach(sliceBeforePadding)},
  };
}

} // namespace planted
