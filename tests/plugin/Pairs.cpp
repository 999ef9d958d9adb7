//===- Pairs.cpp - Faults in rewrites of two or three ops -----------------===//

// The search is tuned on these, so they do not measure it blind.

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace planted {
namespace {

using namespace arith;

/// An extension adds leading zeros.
void countBeforeExtending(RewriterBase &rewriter,
                          math::CountLeadingZerosOp op) {
  if (auto wide = op.getOperand().getDefiningOp<ExtUIOp>())
    rewriter.replaceOpWithNewOp<ExtUIOp>(
        op, op.getType(),
        math::CountLeadingZerosOp::create(rewriter, op.getLoc(), wide.getIn()));
}

/// -floor(x) is ceil(-x).
void negateBeforeFloor(RewriterBase &rewriter, NegFOp op) {
  if (auto floor = op.getOperand().getDefiningOp<math::FloorOp>())
    rewriter.replaceOpWithNewOp<math::FloorOp>(
        op, NegFOp::create(rewriter, op.getLoc(), floor.getOperand()));
}

/// (x % a) % b is x % b only if b divides a.
void mergeRemainders(RewriterBase &, RemUIOp op) {
  auto inner = op.getLhs().getDefiningOp<RemUIOp>();
  APInt a, b;
  if (inner && matchPattern(inner.getRhs(), m_ConstantInt(&a)) &&
      matchPattern(op.getRhs(), m_ConstantInt(&b)) && b.ult(a))
    op.getLhsMutable().assign(inner.getLhs());
}

/// (x | y) ^ y is x & ~y.
void cancelOr(RewriterBase &rewriter, XOrIOp op) {
  if (auto inner = op.getLhs().getDefiningOp<OrIOp>();
      inner && inner.getRhs() == op.getRhs())
    rewriter.replaceOp(op, inner.getLhs());
}

/// Sign extension keeps the signed order, and zero extension does not.
void narrowMaximum(RewriterBase &rewriter, MaxSIOp op) {
  auto left = op.getLhs().getDefiningOp<ExtUIOp>(),
       right = op.getRhs().getDefiningOp<ExtUIOp>();
  if (left && right && left.getIn().getType() == right.getIn().getType())
    rewriter.replaceOpWithNewOp<ExtUIOp>(
        op, op.getType(),
        MaxSIOp::create(rewriter, op.getLoc(), left.getIn(), right.getIn()));
}

/// A division rounds toward zero, and a shift rounds down.
void divideBeforeShifting(RewriterBase &rewriter, index::DivSOp op) {
  if (auto shift = op.getLhs().getDefiningOp<index::ShrSOp>())
    rewriter.replaceOpWithNewOp<index::ShrSOp>(
        op,
        index::DivSOp::create(rewriter, op.getLoc(), shift.getLhs(),
                              op.getRhs()),
        shift.getRhs());
}

/// A sign that is copied is not that of the magnitude.
void dropAbsOfSign(RewriterBase &, math::CopySignOp op) {
  if (auto abs = op.getRhs().getDefiningOp<math::AbsFOp>())
    op.getRhsMutable().assign(abs.getOperand());
}

/// The first index of a maximum is not the first of the reversed tensor.
void argmaxPastReverse(RewriterBase &, tosa::ArgMaxOp op) {
  auto reverse = op.getInput().getDefiningOp<tosa::ReverseOp>();
  if (reverse && reverse.getAxis() == op.getAxis() &&
      reverse.getInput1().getType() == reverse.getType())
    op.getInputMutable().assign(reverse.getInput1());
}

/// Only a minimum or a maximum ignores how often a value comes.
void reduceBroadcast(RewriterBase &rewriter, vector::ReductionOp op) {
  auto broadcast = op.getVector().getDefiningOp<vector::BroadcastOp>();
  if (broadcast && !op.getAcc() && !op.isMasked() &&
      broadcast.getSourceType() == op.getType() &&
      op.getKind() != vector::CombiningKind::ADD &&
      op.getKind() != vector::CombiningKind::MUL)
    rewriter.replaceOp(op, broadcast.getSource());
}

/// The odd lanes come from the second operand.
void extractFromInterleave(RewriterBase &rewriter, vector::ExtractOp op) {
  auto pair = op.getSource().getDefiningOp<vector::InterleaveOp>();
  if (pair && pair.getSourceVectorType().getRank() == 1 &&
      !op.hasDynamicPosition() && op.getStaticPosition().size() == 1 &&
      op.getStaticPosition()[0] >= 0)
    rewriter.replaceOpWithNewOp<vector::ExtractOp>(
        op, pair.getLhs(), op.getStaticPosition()[0] / 2);
}

/// A shape cast that gives the old shape back does not undo a transposition.
void cancelTranspose(RewriterBase &rewriter, vector::ShapeCastOp op) {
  if (auto transpose = op.getSource().getDefiningOp<vector::TransposeOp>();
      transpose && transpose.getVector().getType() == op.getType())
    rewriter.replaceOp(op, transpose.getVector());
}

/// The lanes that a mask leaves out hold the pass-through value.
void dropStoreOfLoad(RewriterBase &rewriter, vector::StoreOp op) {
  auto load = op.getValueToStore().getDefiningOp<vector::MaskedLoadOp>();
  if (load && load->getNextNode() == op && load.getBase() == op.getBase() &&
      llvm::equal(load.getIndices(), op.getIndices()))
    rewriter.eraseOp(op);
}

/// An expanding load packs its lanes, and a masked one does not.
void expandAsMasked(RewriterBase &rewriter, vector::ExpandLoadOp op) {
  if (op.getMask().getDefiningOp<CmpIOp>())
    rewriter.replaceOpWithNewOp<vector::MaskedLoadOp>(
        op, op.getType(), op.getBase(), op.getIndices(), op.getMask(),
        op.getPassThru());
}

/// A store is not dead if a copy reads it before the next.
void dropOverwrittenStore(RewriterBase &rewriter, memref::StoreOp op) {
  for (Operation *later = op; (later = later->getNextNode());) {
    if (auto store = dyn_cast<memref::StoreOp>(later);
        store && store.getMemRef() == op.getMemRef() &&
        llvm::equal(store.getIndices(), op.getIndices()))
      return rewriter.eraseOp(op);
    if (!isMemoryEffectFree(later) && !isa<memref::CopyOp>(later))
      return;
  }
}

/// The subscripts of a transposed view are permuted too.
void loadPastTranspose(RewriterBase &, memref::LoadOp op) {
  if (auto view = op.getMemRef().getDefiningOp<memref::TransposeOp>())
    op.getMemrefMutable().assign(view.getIn());
}

/// An atomic update gives the old value, and a load after it the new one.
void forwardAtomic(RewriterBase &rewriter, memref::LoadOp op) {
  auto update = dyn_cast_or_null<memref::AtomicRMWOp>(op->getPrevNode());
  if (update && update.getMemref() == op.getMemRef() &&
      llvm::equal(update.getIndices(), op.getIndices()))
    rewriter.replaceOp(op, update.getResult());
}

/// Padding in front moves every element.
void extractPastPad(RewriterBase &, tensor::ExtractOp op) {
  auto pad = op.getTensor().getDefiningOp<tensor::PadOp>();
  if (pad && pad.hasZeroHighPad())
    op.getTensorMutable().assign(pad.getSource());
}

/// Two permutations of a cube need not cancel.
void cancelTransposes(RewriterBase &rewriter, linalg::TransposeOp op) {
  auto inner = op.getInput().getDefiningOp<linalg::TransposeOp>();
  if (inner && op->getNumResults() == 1 &&
      inner.getInput().getType() == op->getResult(0).getType())
    rewriter.replaceOp(op, inner.getInput());
}

/// In the else branch, the condition is false.
void selectInBranch(RewriterBase &rewriter, SelectOp op) {
  if (auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
      branch && branch.getCondition() == op.getCondition())
    rewriter.replaceOp(op, op.getTrueValue());
}

/// The minimum of a minimum needs the other results too.
void dropOuterMinimum(RewriterBase &rewriter, affine::AffineMinOp op) {
  for (Value operand : op.getOperands())
    if (operand.getDefiningOp<affine::AffineMinOp>())
      return rewriter.replaceOp(op, operand);
}

} // namespace

std::vector<PassSpec> pairPasses() {
  return {
      {"planted-26-count-of-extension", "Counts leading zeros before extending",
       onEach(countBeforeExtending)},
      {"planted-27-negated-floor", "Negates before a floor",
       onEach(negateBeforeFloor)},
      {"planted-28-nested-remainder", "Merges two remainders by constants",
       onEach(mergeRemainders)},
      {"planted-29-xor-of-or", "Folds (x | y) ^ y to x", onEach(cancelOr)},
      {"planted-30-maximum-of-extensions", "Narrows a signed maximum",
       onEach(narrowMaximum)},
      {"planted-31-division-of-shift", "Divides an index before shifting it",
       onEach(divideBeforeShifting)},
      {"planted-32-sign-of-abs", "Copies the sign from under an absf",
       onEach(dropAbsOfSign)},
      {"planted-33-argmax-of-reverse", "Takes an argmax before reversing",
       onEach(argmaxPastReverse)},
      {"planted-34-reduced-broadcast", "Folds an xor of equal lanes to one",
       onEach(reduceBroadcast)},
      {"planted-35-interleaved-lane", "Takes each lane from the first operand",
       onEach(extractFromInterleave)},
      {"planted-36-cast-of-transpose", "Cancels a transpose and a shape cast",
       onEach(cancelTranspose)},
      {"planted-37-store-of-masked-load", "Drops a store of a masked load",
       onEach(dropStoreOfLoad)},
      {"planted-38-expanding-load", "Takes an expanding load for a masked one",
       onEach(expandAsMasked)},
      {"planted-39-store-before-copy", "Drops a store that a copy reads",
       onEach(dropOverwrittenStore)},
      {"planted-40-load-of-transpose", "Loads past a transposed view",
       onEach(loadPastTranspose)},
      {"planted-41-load-after-atomic", "Forwards the old value of an update",
       onEach(forwardAtomic)},
      {"planted-42-extract-of-pad", "Extracts past padding in front",
       onEach(extractPastPad)},
      {"planted-43-linalg-transposes", "Cancels transposes that keep the shape",
       onEach(cancelTransposes)},
      {"planted-44-select-in-branch", "Takes a branch's condition for true",
       onEach(selectInBranch)},
      {"planted-45-nested-minimum", "Drops the outer of two minimums",
       onEach(dropOuterMinimum)},
  };
}

} // namespace planted
