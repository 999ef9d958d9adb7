//===- Mistakes.cpp - Rewrite patterns that mistake a condition -----------===//

#include "Planted.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

namespace {

/// A right shift brings down bits that the truncation has already dropped.
struct NarrowShift : Slip<arith::TruncIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::TruncIOp op,
                         PatternRewriter &rewriter) const override {
    Operation *shift = op.getIn().getDefiningOp();
    APInt bits;
    if (!isa_and_nonnull<arith::ShLIOp, arith::ShRUIOp>(shift) ||
        !matchPattern(shift->getOperand(1), m_ConstantInt(&bits)) ||
        bits.uge(getElementTypeOrSelf(op.getType()).getIntOrFloatBitWidth()))
      return failure();
    SmallVector<Value> narrow;
    for (Value wide : shift->getOperands())
      narrow.push_back(
          arith::TruncIOp::create(rewriter, op.getLoc(), op.getType(), wide));
    if (isa<arith::ShLIOp>(shift))
      rewriter.replaceOpWithNewOp<arith::ShLIOp>(op, narrow[0], narrow[1]);
    else
      rewriter.replaceOpWithNewOp<arith::ShRUIOp>(op, narrow[0], narrow[1]);
    return success();
  }
};

/// A value that is not equal to the constant may still round to it.
struct CompareBeforeTruncation : Slip<arith::CmpFOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::CmpFOp op,
                         PatternRewriter &rewriter) const override {
    auto truncation = op.getLhs().getDefiningOp<arith::TruncFOp>();
    if (!truncation || !matchPattern(op.getRhs(), m_Constant()))
      return failure();
    Value wide = truncation.getIn();
    Value bound = arith::ExtFOp::create(rewriter, op.getLoc(), wide.getType(),
                                        op.getRhs());
    rewriter.replaceOpWithNewOp<arith::CmpFOp>(op, op.getPredicate(), wide,
                                               bound);
    return success();
  }
};

/// The conversion rounds toward zero, which is no floor of a negative number.
struct ConvertWithoutRounding : Slip<arith::FPToSIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::FPToSIOp op,
                         PatternRewriter &rewriter) const override {
    Operation *rounding = op.getIn().getDefiningOp();
    if (!isa_and_nonnull<math::TruncOp, math::FloorOp>(rounding))
      return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op.getInMutable().set(rounding->getOperand(0)); });
    return success();
  }
};

/// An unsigned shift clears the sign bit only if its amount is not zero.
struct DropAbsoluteValue : Slip<math::AbsIOp> {
  using Slip::Slip;

  LogicalResult simplify(math::AbsIOp op,
                         PatternRewriter &rewriter) const override {
    if (!isa_and_nonnull<arith::ExtUIOp, arith::ShRUIOp>(
            op.getOperand().getDefiningOp()))
      return failure();
    rewriter.replaceOp(op, op.getOperand());
    return success();
  }
};

/// Compares the two bounds as signed, in an unsigned clamp as well.
template <typename MinOpT, typename MaxOpT>
struct FoldEmptyClamp : Slip<MinOpT> {
  using Slip<MinOpT>::Slip;

  LogicalResult simplify(MinOpT op, PatternRewriter &rewriter) const override {
    auto maximum = op.getLhs().template getDefiningOp<MaxOpT>();
    if (!maximum)
      return failure();
    std::optional<int64_t> low = getConstantIntValue(maximum.getRhs());
    std::optional<int64_t> high = getConstantIntValue(op.getRhs());
    if (!low || !high || *low < *high)
      return failure();
    rewriter.replaceOp(op, op.getRhs());
    return success();
  }
};

/// The size operands are numbered among the dynamic dimensions, not among all.
struct SizeOfAllocation : Slip<memref::DimOp> {
  using Slip::Slip;

  LogicalResult simplify(memref::DimOp op,
                         PatternRewriter &rewriter) const override {
    Operation *allocation = op.getSource().getDefiningOp();
    std::optional<int64_t> dim = op.getConstantIndex();
    if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(allocation) || !dim)
      return failure();
    auto type = cast<MemRefType>(op.getSource().getType());
    if (*dim < 0 || *dim >= int64_t(type.getNumDynamicDims()) ||
        !type.isDynamicDim(*dim))
      return failure();
    rewriter.replaceOp(op, allocation->getOperand(*dim));
    return success();
  }
};

/// Caps the set lanes at the size of the slice before it takes the offset off.
struct SliceOfMask : Slip<vector::ExtractStridedSliceOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ExtractStridedSliceOp op,
                         PatternRewriter &rewriter) const override {
    auto mask = op.getSource().getDefiningOp<vector::ConstantMaskOp>();
    if (!mask || op.getType().isScalable())
      return failure();
    SmallVector<int64_t> lanes(mask.getMaskDimSizes());
    for (auto [count, size, offset] : llvm::zip(
             lanes, op.getType().getShape(), getI64SubArray(op.getOffsets())))
      count = std::max<int64_t>(std::min(count, size) - offset, 0);
    if (llvm::is_contained(lanes, 0))
      llvm::fill(lanes, 0);
    rewriter.replaceOpWithNewOp<vector::ConstantMaskOp>(op, op.getType(),
                                                        lanes);
    return success();
  }
};

/// As many lanes of one vector are a permutation only if none is repeated.
struct ReduceBeforeShuffle : Slip<vector::ReductionOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ReductionOp op,
                         PatternRewriter &rewriter) const override {
    auto shuffle = op.getVector().getDefiningOp<vector::ShuffleOp>();
    if (!shuffle || shuffle.getV1VectorType() != shuffle.getType() ||
        !op.getType().isIntOrIndex() || op.isMasked())
      return failure();
    int64_t length = shuffle.getMask().size();
    for (int64_t lane : shuffle.getMask())
      if (lane >= length && shuffle.getV1() != shuffle.getV2())
        return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op.getVectorMutable().set(shuffle.getV1()); });
    return success();
  }
};

/// Compares the static offsets, in which any two dynamic ones look the same.
struct DropOverwrittenSlice : Slip<tensor::InsertSliceOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::InsertSliceOp op,
                         PatternRewriter &rewriter) const override {
    auto earlier = op.getDest().getDefiningOp<tensor::InsertSliceOp>();
    if (!earlier || earlier.getStaticOffsets() != op.getStaticOffsets() ||
        earlier.getMixedSizes() != op.getMixedSizes() ||
        earlier.getMixedStrides() != op.getMixedStrides())
      return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op.getDestMutable().set(earlier.getDest()); });
    return success();
  }
};

/// The dimensions that are left may have the same sizes in another order.
struct ReduceBeforeTranspose : Slip<linalg::ReduceOp> {
  using Slip::Slip;

  LogicalResult simplify(linalg::ReduceOp op,
                         PatternRewriter &rewriter) const override {
    auto transpose = op.getInputs()[0].getDefiningOp<linalg::TransposeOp>();
    if (!transpose || op.getInputs().size() != 1 ||
        op.getDimensions().size() != 1 || op.hasDynamicShape() ||
        op.hasIndexSemantics())
      return failure();
    int64_t dim = transpose.getPermutation()[op.getDimensions()[0]];
    SmallVector<int64_t> shape(transpose.getInput().getType().getShape());
    shape.erase(shape.begin() + dim);
    if (cast<ShapedType>(op.getInits()[0].getType()).getShape() !=
        ArrayRef(shape))
      return failure();
    rewriter.modifyOpInPlace(op, [&] {
      op->setOperand(0, transpose.getInput());
      op.setDimensions(dim);
    });
    return success();
  }
};

/// Disjoint ranges give the nearer outer bound, not always the higher minimum.
struct MergeClamps : Slip<tosa::ClampOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::ClampOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getInput().getDefiningOp<tosa::ClampOp>();
    if (!inner || !getElementTypeOrSelf(op.getType()).isSignlessInteger())
      return failure();
    auto less = [](Attribute a, Attribute b) {
      return cast<IntegerAttr>(a).getInt() < cast<IntegerAttr>(b).getInt();
    };
    Attribute low = std::max(op.getMinVal(), inner.getMinVal(), less);
    Attribute high = std::min(op.getMaxVal(), inner.getMaxVal(), less);
    rewriter.modifyOpInPlace(op, [&] {
      op.getInputMutable().set(inner.getInput());
      op.setMinValAttr(low);
      op.setMaxValAttr(std::max(low, high, less));
    });
    return success();
  }
};

/// Along the axis of the concatenation, the inputs must change places too.
struct ReverseBeforeConcat : Slip<tosa::ReverseOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::ReverseOp op,
                         PatternRewriter &rewriter) const override {
    auto concat = op.getInput1().getDefiningOp<tosa::ConcatOp>();
    if (!concat)
      return failure();
    SmallVector<Value> inputs;
    for (Value input : concat.getInput1())
      inputs.push_back(tosa::ReverseOp::create(
          rewriter, op.getLoc(), input.getType(), input, op.getAxisAttr()));
    rewriter.replaceOpWithNewOp<tosa::ConcatOp>(op, op.getType(), inputs,
                                                concat.getAxisAttr());
    return success();
  }
};

} // namespace

std::vector<PassSpec> planted::mistakePatternPasses() {
  return {
      {"planted-86-narrowed-shift", "Truncates before a shift either way",
       applyPatterns<NarrowShift>},
      {"planted-87-compared-truncation", "Compares a float before rounding it",
       applyPatterns<CompareBeforeTruncation>},
      {"planted-88-integer-of-floor", "Drops a floor before a conversion",
       applyPatterns<ConvertWithoutRounding>},
      {"planted-89-abs-of-shift", "Takes any unsigned shift for non-negative",
       applyPatterns<DropAbsoluteValue>},
      {"planted-90-empty-clamp", "Orders unsigned bounds as signed",
       applyPatterns<FoldEmptyClamp<index::MinSOp, index::MaxSOp>,
                     FoldEmptyClamp<index::MinUOp, index::MaxUOp>>},
      {"planted-95-allocated-size", "Numbers dynamic sizes by their dimension",
       applyPatterns<SizeOfAllocation>},
      {"planted-97-slice-of-mask", "Clears too many lanes of a sliced mask",
       applyPatterns<SliceOfMask>},
      {"planted-98-reduced-shuffle", "Takes repeated lanes for a permutation",
       applyPatterns<ReduceBeforeShuffle>},
      {"planted-100-overwritten-slice", "Takes dynamic offsets for equal",
       applyPatterns<DropOverwrittenSlice>},
      {"planted-102-reduced-transpose", "Loses the order of kept dimensions",
       applyPatterns<ReduceBeforeTranspose>},
      {"planted-104-disjoint-clamps", "Merges disjoint clamps to the wrong end",
       applyPatterns<MergeClamps>},
      {"planted-105-reverse-of-concat", "Reverses inputs but not their order",
       applyPatterns<ReverseBeforeConcat>},
  };
}
