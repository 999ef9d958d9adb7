//===- Oversights.cpp - Rewrite patterns that overlook a case -------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

namespace {

/// a - b < 0 is a < b only if the difference does not wrap.
struct CompareDifference : Slip<arith::CmpIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::CmpIOp op,
                         PatternRewriter &rewriter) const override {
    using Predicate = arith::CmpIPredicate;
    auto difference = op.getLhs().getDefiningOp<arith::SubIOp>();
    if (!difference || !matchPattern(op.getRhs(), m_Zero()) ||
        llvm::is_contained(
            {Predicate::ult, Predicate::ule, Predicate::ugt, Predicate::uge},
            op.getPredicate()))
      return failure();
    rewriter.replaceOpWithNewOp<arith::CmpIOp>(
        op, op.getPredicate(), difference.getLhs(), difference.getRhs());
    return success();
  }
};

/// Past a zero extension, the conversion must become an unsigned one.
struct ConvertBeforeExtension : Slip<arith::SIToFPOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::SIToFPOp op,
                         PatternRewriter &rewriter) const override {
    Operation *extension = op.getIn().getDefiningOp();
    if (!isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp>(extension))
      return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op.getInMutable().set(extension->getOperand(0)); });
    return success();
  }
};

/// Caps the total at 63, which is right only for a signed shift.
struct MergeShifts : Slip<index::ShrUOp> {
  using Slip::Slip;

  LogicalResult simplify(index::ShrUOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getLhs().getDefiningOp<index::ShrUOp>();
    if (!inner)
      return failure();
    int64_t total = 0;
    for (Value amount : {inner.getRhs(), op.getRhs()}) {
      std::optional<int64_t> bits = getConstantIntValue(amount);
      if (!bits || *bits < 0 || *bits > 63)
        return failure();
      total += *bits;
    }
    Value amount = index::ConstantOp::create(rewriter, op.getLoc(),
                                             std::min<int64_t>(total, 63));
    rewriter.replaceOpWithNewOp<index::ShrUOp>(op, inner.getLhs(), amount);
    return success();
  }
};

/// f(min(a, b)) is min(f(a), f(b)) only if f rises; a factor may be negative.
struct ApplyInsideMinimum : Slip<affine::AffineApplyOp> {
  using Slip::Slip;

  LogicalResult simplify(affine::AffineApplyOp op,
                         PatternRewriter &rewriter) const override {
    if (op->getNumOperands() != 1)
      return failure();
    auto minimum = op->getOperand(0).getDefiningOp<affine::AffineMinOp>();
    AffineExpr function = op.getAffineMap().getResult(0);
    bool isLinear = function.isPureAffine();
    function.walk([&](AffineExpr expr) {
      isLinear &= !isa<AffineBinaryOpExpr>(expr) ||
                  expr.getKind() == AffineExprKind::Add ||
                  expr.getKind() == AffineExprKind::Mul;
    });
    if (!minimum || !isLinear)
      return failure();
    AffineMap map = minimum.getAffineMap();
    SmallVector<AffineExpr> results;
    for (AffineExpr result : map.getResults())
      results.push_back(function.replaceDimsAndSymbols(result, result));
    rewriter.replaceOpWithNewOp<affine::AffineMinOp>(
        op,
        AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                       getContext()),
        minimum->getOperands());
    return success();
  }
};

/// The offset of the cast replaces that of its source, and does not add to it.
struct LoadPastReinterpretation : Slip<memref::LoadOp> {
  using Slip::Slip;

  LogicalResult simplify(memref::LoadOp op,
                         PatternRewriter &rewriter) const override {
    auto view = op.getMemRef().getDefiningOp<memref::ReinterpretCastOp>();
    if (!view)
      return failure();
    auto type = dyn_cast<MemRefType>(view.getSource().getType());
    if (!type || type.getRank() != 1 || !type.isLastDimUnitStride())
      return failure();
    Location loc = op.getLoc();
    Value position = getValueOrCreateConstantIndexOp(rewriter, loc,
                                                     view.getMixedOffsets()[0]);
    SmallVector<Value> strides =
        getValueOrCreateConstantIndexOp(rewriter, loc, view.getMixedStrides());
    for (auto [subscript, stride] : llvm::zip_equal(op.getIndices(), strides)) {
      Value scaled = arith::MulIOp::create(rewriter, loc, subscript, stride);
      position = arith::AddIOp::create(rewriter, loc, position, scaled);
    }
    rewriter.replaceOpWithNewOp<memref::LoadOp>(op, view.getSource(), position);
    return success();
  }
};

/// A lane of the second operand is found by the length of the first.
struct ExtractFromShuffle : Slip<vector::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto shuffle = op.getSource().getDefiningOp<vector::ShuffleOp>();
    SmallVector<int64_t> position(op.getStaticPosition());
    if (!shuffle || shuffle.getV1VectorType().getRank() == 0 ||
        op.hasDynamicPosition() || position.empty() || position[0] < 0)
      return failure();
    int64_t lane = shuffle.getMask()[position[0]];
    if (lane < 0)
      return failure();
    bool isFirst = lane < shuffle.getV1VectorType().getDimSize(0);
    auto source = isFirst ? shuffle.getV1() : shuffle.getV2();
    position[0] = lane % source.getType().getDimSize(0);
    rewriter.replaceOpWithNewOp<vector::ExtractOp>(op, source, position);
    return success();
  }
};

/// Two different positions still overlap if one is a prefix of the other.
struct ExtractPastInsert : Slip<vector::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto insert = op.getSource().getDefiningOp<vector::InsertOp>();
    if (!insert || insert.hasDynamicPosition() || op.hasDynamicPosition() ||
        insert.getStaticPosition() == op.getStaticPosition())
      return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op.getSourceMutable().set(insert.getDest()); });
    return success();
  }
};

/// The reduction may have an accumulator already.
struct AddIntoReduction : Slip<arith::AddIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::AddIOp op,
                         PatternRewriter &rewriter) const override {
    for (unsigned side : {0, 1}) {
      auto sum = op->getOperand(side).getDefiningOp<vector::ReductionOp>();
      if (!sum || sum.getKind() != vector::CombiningKind::ADD)
        continue;
      rewriter.replaceOpWithNewOp<vector::ReductionOp>(
          op, sum.getKind(), sum.getVector(), op->getOperand(1 - side));
      return success();
    }
    return failure();
  }
};

/// The outer offset must be scaled by the inner stride.
struct MergeSlices : Slip<tensor::ExtractSliceOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ExtractSliceOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getSource().getDefiningOp<tensor::ExtractSliceOp>();
    if (!inner || inner->getNumOperands() != 1 || op->getNumOperands() != 1 ||
        inner.getType().getRank() != inner.getSourceType().getRank())
      return failure();
    SmallVector<int64_t> offsets(op.getStaticOffsets());
    SmallVector<int64_t> strides(op.getStaticStrides());
    for (size_t dim = 0; dim < offsets.size(); ++dim) {
      if (inner.getStaticStrides()[dim] <= 0)
        return failure();
      offsets[dim] += inner.getStaticOffsets()[dim];
      strides[dim] *= inner.getStaticStrides()[dim];
    }
    rewriter.modifyOpInPlace(op, [&] {
      op.getSourceMutable().set(inner.getSource());
      op.setStaticOffsets(offsets);
      op.setStaticStrides(strides);
    });
    return success();
  }
};

/// An input starts after all the inputs before it, not just after the last.
struct ExtractFromConcat : Slip<tensor::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto concat = op.getTensor().getDefiningOp<tensor::ConcatOp>();
    if (!concat)
      return failure();
    uint64_t dim = concat.getDim();
    SmallVector<Value> indices(op.getIndices());
    std::optional<int64_t> position = getConstantIntValue(indices[dim]);
    int64_t start = 0;
    for (Value input : concat.getInputs()) {
      int64_t size = cast<ShapedType>(input.getType()).getDimSize(dim);
      if (!position || *position < 0 || ShapedType::isDynamic(size))
        return failure();
      if (*position < start + size) {
        indices[dim] = arith::ConstantIndexOp::create(rewriter, op.getLoc(),
                                                      *position - start);
        rewriter.replaceOpWithNewOp<tensor::ExtractOp>(op, input, indices);
        return success();
      }
      start = size;
    }
    return failure();
  }
};

/// Converts the value as signed, though the copy may ask for unsigned.
struct FillInsteadOfCopy : Slip<linalg::CopyOp> {
  using Slip::Slip;

  LogicalResult simplify(linalg::CopyOp op,
                         PatternRewriter &rewriter) const override {
    auto fill = op.getInputs()[0].getDefiningOp<linalg::FillOp>();
    if (!fill || !op.hasPureTensorSemantics())
      return failure();
    Value value = fill.getInputs()[0];
    Type to = getElementTypeOrSelf(op.getOutputs()[0]);
    if (value.getType() != getElementTypeOrSelf(op.getInputs()[0]))
      return failure();
    if (value.getType() != to) {
      if (!value.getType().isSignlessInteger() || !to.isSignlessIntOrFloat())
        return failure();
      value = convertScalarToDtype(rewriter, op.getLoc(), value, to,
                                   /*isUnsignedCast=*/false);
    }
    rewriter.replaceOpWithNewOp<linalg::FillOp>(op, value, op.getOutputs());
    return success();
  }
};

/// A slice the size of a tile is that tile only if it starts where one does.
struct SliceOfTile : Slip<tosa::SliceOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::SliceOp op,
                         PatternRewriter &rewriter) const override {
    auto tile = op.getInput1().getDefiningOp<tosa::TileOp>();
    if (!tile || tile.getInput1().getType() != op.getType() ||
        !cast<ShapedType>(op.getType()).hasStaticShape())
      return failure();
    rewriter.replaceOp(op, tile.getInput1());
    return success();
  }
};

} // namespace

std::vector<PassSpec> planted::oversightPatternPasses() {
  return {
      {"planted-66-sign-of-difference", "Takes a difference not to wrap",
       applyPatterns<CompareDifference>},
      {"planted-67-float-of-extension", "Converts past either extension",
       applyPatterns<ConvertBeforeExtension>},
      {"planted-68-shift-of-shift", "Caps two unsigned shifts at 63",
       applyPatterns<MergeShifts>},
      {"planted-73-apply-of-minimum", "Takes any linear map to rise",
       applyPatterns<ApplyInsideMinimum>},
      {"planted-75-reinterpreted-load", "Counts the offset of a source twice",
       applyPatterns<LoadPastReinterpretation>},
      {"planted-77-shuffled-lane", "Takes shuffled vectors to be equally long",
       applyPatterns<ExtractFromShuffle>},
      {"planted-78-position-prefix", "Takes different positions for disjoint",
       applyPatterns<ExtractPastInsert>},
      {"planted-79-sum-of-reduction", "Overwrites an accumulator",
       applyPatterns<AddIntoReduction>},
      {"planted-81-slice-of-slice", "Adds offsets without the stride",
       applyPatterns<MergeSlices>},
      {"planted-82-extract-of-concat", "Misplaces inputs after the second",
       applyPatterns<ExtractFromConcat>},
      {"planted-84-copy-of-fill", "Forgets that a copy casts as unsigned",
       applyPatterns<FillInsteadOfCopy>},
      {"planted-85-slice-of-tile", "Ignores where a slice of a tile starts",
       applyPatterns<SliceOfTile>},
  };
}
