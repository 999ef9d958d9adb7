//===- SlipsWalks.cpp - Plain walks with one slip each --------------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace planted;

/// Only -0.0 is neutral in a sum: +0.0 changes the sign of a product of -0.0.
static void dropZeroAddend(RewriterBase &rewriter, math::FmaOp op) {
  if (matchPattern(op.getC(), m_AnyZeroFloat()))
    rewriter.replaceOpWithNewOp<arith::MulFOp>(op, op.getA(), op.getB(),
                                               op.getFastmathAttr());
}

/// The distance between the bounds of a signed loop that is known to run.
static std::optional<int64_t> getPositiveSpan(scf::ForOp op) {
  std::optional<int64_t> lower = getConstantIntValue(op.getLowerBound());
  std::optional<int64_t> upper = getConstantIntValue(op.getUpperBound());
  int64_t span;
  if (op.getUnsignedCmp() || !lower || !upper || *upper <= *lower ||
      llvm::SubOverflow(*upper, *lower, span))
    return std::nullopt;
  return span;
}

/// Rounds the trip count down, and so misses a second, partial step.
static void inlineSingleTrip(RewriterBase &rewriter, scf::ForOp op) {
  std::optional<int64_t> span = getPositiveSpan(op);
  std::optional<int64_t> step = getConstantIntValue(op.getStep());
  if (!span || !step || *step <= 0 || *span / *step != 1)
    return;
  SmallVector<Value> arguments = {op.getLowerBound()};
  llvm::append_range(arguments, op.getInitArgs());
  Operation *yield = op.getBody()->getTerminator();
  rewriter.inlineBlockBefore(op.getBody(), op, arguments);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

/// i mod c is i if the upper bound is at most c; this tests the loop's length.
static void dropModuloOfCounter(RewriterBase &rewriter,
                                affine::AffineApplyOp op) {
  AffineMap map = op.getAffineMap();
  DenseMap<AffineExpr, AffineExpr> replacements;
  map.getResult(0).walk([&](AffineExpr expr) {
    if (expr.getKind() != AffineExprKind::Mod)
      return;
    auto modulo = cast<AffineBinaryOpExpr>(expr);
    auto dim = dyn_cast<AffineDimExpr>(modulo.getLHS());
    auto modulus = dyn_cast<AffineConstantExpr>(modulo.getRHS());
    if (!dim || !modulus)
      return;
    affine::AffineForOp loop =
        affine::getForInductionVarOwner(op.getOperand(dim.getPosition()));
    if (!loop || !loop.hasConstantBounds())
      return;
    int64_t lower = loop.getConstantLowerBound();
    int64_t upper = loop.getConstantUpperBound();
    if (0 <= lower && lower < upper && upper - lower <= modulus.getValue())
      replacements[expr] = dim;
  });
  if (replacements.empty())
    return;
  rewriter.modifyOpInPlace(op, [&] {
    op.setMap(map.replace(replacements, map.getNumDims(), map.getNumSymbols()));
  });
}

/// Takes the dimensions that a subview drops to be the leading ones.
static void loadPastSubview(RewriterBase &rewriter, memref::LoadOp op) {
  auto view = op.getMemRef().getDefiningOp<memref::SubViewOp>();
  if (!view)
    return;
  Location loc = op.getLoc();
  SmallVector<Value> indices =
      getValueOrCreateConstantIndexOp(rewriter, loc, view.getMixedOffsets());
  SmallVector<OpFoldResult> strides = view.getMixedStrides();
  size_t dropped = indices.size() - op.getIndices().size();
  for (auto [dim, subscript] : llvm::enumerate(op.getIndices())) {
    Value stride =
        getValueOrCreateConstantIndexOp(rewriter, loc, strides[dropped + dim]);
    Value scaled = arith::MulIOp::create(rewriter, loc, subscript, stride);
    Value &position = indices[dropped + dim];
    position = arith::AddIOp::create(rewriter, loc, position, scaled);
  }
  rewriter.replaceOpWithNewOp<memref::LoadOp>(op, view.getSource(), indices);
}

/// Looks for writes in the loop's own block, but not in the regions below it.
static void hoistInvariantLoad(RewriterBase &rewriter, memref::LoadOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  if (!loop || !getPositiveSpan(loop))
    return;
  auto isInvariant = [&](Value v) { return loop.isDefinedOutsideOfLoop(v); };
  auto mayWrite = [](Operation &other) {
    return isa<CallOpInterface>(other) ||
           hasEffect<MemoryEffects::Write>(&other);
  };
  if (llvm::all_of(op->getOperands(), isInvariant) &&
      llvm::none_of(*loop.getBody(), mayWrite))
    rewriter.moveOpBefore(op, loop);
}

/// A generic that yields its input is a copy only if the two maps are equal.
static void dropCopyingGeneric(RewriterBase &rewriter, linalg::GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumResults() != 1 ||
      op.getNumReductionLoops() != 0 || !llvm::hasSingleElement(*op.getBody()))
    return;
  auto yielded = dyn_cast<BlockArgument>(op.getBody()->front().getOperand(0));
  if (!yielded || yielded.getOwner() != op.getBody())
    return;
  OpOperand *source = op.getMatchingOpOperand(yielded);
  if (source->get().getType() == op.getResult(0).getType() &&
      op.getMatchingIndexingMap(source).isPermutation() &&
      op.getMatchingIndexingMap(op.getDpsInitOperand(0)).isPermutation())
    rewriter.replaceOp(op, source->get());
}

/// The dimensions above 1 must keep their order; this compares only the sizes.
static void transposeAsReshape(RewriterBase &rewriter, tosa::TransposeOp op) {
  auto from = cast<ShapedType>(op.getInput1().getType());
  auto to = cast<ShapedType>(op.getType());
  if (!from.hasStaticShape() || !to.hasStaticShape() || to.getRank() == 0 ||
      !to.getElementType().isIntOrFloat())
    return;
  auto squeeze = [](ShapedType type) {
    return llvm::filter_to_vector(type.getShape(),
                                  [](int64_t size) { return size != 1; });
  };
  if (squeeze(from) != squeeze(to))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Value shape = tosa::getTosaConstShape(builder, to.getShape());
  rewriter.replaceOpWithNewOp<tosa::ReshapeOp>(op, to, op.getInput1(), shape);
}

std::vector<PassSpec> planted::slipWalkPasses() {
  return {
      {"planted-49-zero-addend", "Drops a zero of either sign from an fma",
       onEach(dropZeroAddend)},
      {"planted-52-single-trip", "Inlines a loop of one step and a part",
       onEach(inlineSingleTrip)},
      {"planted-54-counter-modulo", "Drops a modulo in a short loop",
       onEach(dropModuloOfCounter)},
      {"planted-56-load-of-subview", "Takes dropped dimensions to be leading",
       onEach(loadPastSubview)},
      {"planted-57-invariant-load", "Hoists a load past a nested store",
       onEach(hoistInvariantLoad)},
      {"planted-62-copying-generic", "Takes a transposing generic for a copy",
       onEach(dropCopyingGeneric)},
      {"planted-64-transpose-as-reshape", "Reshapes where the sizes keep order",
       onEach(transposeAsReshape)},
  };
}
