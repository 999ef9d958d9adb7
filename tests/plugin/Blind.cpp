//===- Blind.cpp - Rewrite patterns that measure the search blind ---------===//
//
// These faults were written without a look at the generators, and must not be
// used for tuning.
//
//===----------------------------------------------------------------------===//

#include "Planted.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

/// Whether no offset, size or stride of `slice` is dynamic.
static bool isStatic(OffsetSizeAndStrideOpInterface slice) {
  return slice.getOffsets().empty() && slice.getSizes().empty() &&
         slice.getStrides().empty();
}

namespace {

/// The sign bit alone passes for a power of two, but is a negative factor.
struct WideProductByShifts : Slip<arith::MulSIExtendedOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::MulSIExtendedOp op,
                         PatternRewriter &rewriter) const override {
    Value x = op.getLhs();
    APInt factor;
    if (getElementTypeOrSelf(x).isIndex() ||
        !matchPattern(op.getRhs(), m_ConstantInt(&factor)) ||
        !factor.isPowerOf2() || factor.isOne())
      return failure();
    Location loc = op.getLoc();
    unsigned width = factor.getBitWidth(), shift = factor.logBase2();
    auto constant = [&](unsigned value) {
      return createScalarOrSplatConstant(rewriter, loc, x.getType(),
                                         APInt(width, value));
    };
    Value low = arith::ShLIOp::create(rewriter, loc, x, constant(shift));
    Value high =
        arith::ShRSIOp::create(rewriter, loc, x, constant(width - shift));
    rewriter.replaceOp(op, ValueRange{low, high});
    return success();
  }
};

/// (x / a) / b is x / (a * b) only if the product does not wrap.
struct MergeDivisors : Slip<arith::DivUIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::DivUIOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getLhs().getDefiningOp<arith::DivUIOp>();
    APInt first, second;
    if (!inner || !matchPattern(inner.getRhs(), m_ConstantInt(&first)) ||
        !matchPattern(op.getRhs(), m_ConstantInt(&second)) ||
        (first * second).isZero())
      return failure();
    Value divisor = createScalarOrSplatConstant(rewriter, op.getLoc(),
                                                op.getType(), first * second);
    rewriter.replaceOpWithNewOp<arith::DivUIOp>(op, inner.getLhs(), divisor);
    return success();
  }
};

/// A shift adds as many trailing zeros only as long as a set bit is left.
struct CountBeforeShift : Slip<math::CountTrailingZerosOp> {
  using Slip::Slip;

  LogicalResult simplify(math::CountTrailingZerosOp op,
                         PatternRewriter &rewriter) const override {
    auto shift = op.getOperand().getDefiningOp<arith::ShLIOp>();
    if (!shift)
      return failure();
    Value count = math::CountTrailingZerosOp::create(rewriter, op.getLoc(),
                                                     shift.getLhs());
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, count, shift.getRhs());
    return success();
  }
};

/// The mask must clear every copy of the sign, not just the topmost.
struct UnsignMaskedShift : Slip<index::AndOp> {
  using Slip::Slip;

  LogicalResult simplify(index::AndOp op,
                         PatternRewriter &rewriter) const override {
    auto shift = op.getLhs().getDefiningOp<index::ShrSOp>();
    std::optional<int64_t> mask = getConstantIntValue(op.getRhs());
    if (!shift || !mask || *mask < 0)
      return failure();
    Value bits = index::ShrUOp::create(rewriter, op.getLoc(), shift.getLhs(),
                                       shift.getRhs());
    rewriter.modifyOpInPlace(op, [&] { op.getLhsMutable().set(bits); });
    return success();
  }
};

/// Bitwise kinds commute with an extension, but a narrow sum may wrap.
template <typename ExtOpT>
struct ReduceBeforeExtension : Slip<vector::ReductionOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ReductionOp op,
                         PatternRewriter &rewriter) const override {
    using Kind = vector::CombiningKind;
    auto extension = op.getVector().getDefiningOp<ExtOpT>();
    if (!extension || op.isMasked() ||
        !llvm::is_contained({Kind::ADD, Kind::AND, Kind::OR, Kind::XOR},
                            op.getKind()))
      return failure();
    Location loc = op.getLoc();
    Value narrow = vector::ReductionOp::create(rewriter, loc, op.getKind(),
                                               extension.getIn());
    Value wide = ExtOpT::create(rewriter, loc, op.getType(), narrow);
    if (Value acc = op.getAcc())
      wide = vector::makeArithReduction(rewriter, loc, op.getKind(), wide, acc);
    rewriter.replaceOp(op, wide);
    return success();
  }
};

/// A slice with as many lanes covers another only if it does in each dimension.
struct DropCoveredSlice : Slip<vector::InsertStridedSliceOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::InsertStridedSliceOp op,
                         PatternRewriter &rewriter) const override {
    auto older = op.getDest().getDefiningOp<vector::InsertStridedSliceOp>();
    if (!older || older.getOffsets() != op.getOffsets() ||
        older.getSourceVectorType().getNumElements() >
            op.getSourceVectorType().getNumElements())
      return failure();
    rewriter.modifyOpInPlace(op,
                             [&] { op.getDestMutable().set(older.getDest()); });
    return success();
  }
};

/// Slices whose sizes add up give the tensor back only if they are in order.
struct RejoinSlices : Slip<tensor::ConcatOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ConcatOp op,
                         PatternRewriter &rewriter) const override {
    Value whole;
    for (Value input : op.getInputs()) {
      auto slice = input.getDefiningOp<tensor::ExtractSliceOp>();
      if (!slice || !slice.hasUnitStride() ||
          (whole && whole != slice.getSource()))
        return failure();
      whole = slice.getSource();
    }
    if (whole.getType() != op.getType() || !op.getType().hasStaticShape())
      return failure();
    rewriter.replaceOp(op, whole);
    return success();
  }
};

/// An element between two strides lies in the span of a slice, but not in it.
struct ExtractFromInserted : Slip<tensor::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto insert = op.getTensor().getDefiningOp<tensor::InsertSliceOp>();
    auto position = getConstantIntValues(getAsOpFoldResult(op.getIndices()));
    if (!insert || !position || !isStatic(insert) ||
        insert.getSourceType().getRank() != insert.getDestType().getRank())
      return failure();
    for (auto [at, offset, size, stride] :
         llvm::zip_equal(*position, insert.getStaticOffsets(),
                         insert.getStaticSizes(), insert.getStaticStrides())) {
      if (stride <= 0 || at < offset || at > offset + (size - 1) * stride)
        return failure();
      at = (at - offset) / stride;
    }
    SmallVector<Value> indices;
    for (int64_t at : *position)
      indices.push_back(
          arith::ConstantIndexOp::create(rewriter, op.getLoc(), at));
    rewriter.replaceOpWithNewOp<tensor::ExtractOp>(op, insert.getSource(),
                                                   indices);
    return success();
  }
};

/// Windows of one element are neighbours only under a stride of one.
struct PoolAsSlice : Slip<tosa::MaxPool2dOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::MaxPool2dOp op,
                         PatternRewriter &rewriter) const override {
    auto type = cast<ShapedType>(op.getType());
    if (!type.hasStaticShape() || llvm::count(op.getKernel(), 1) != 2 ||
        llvm::count(op.getPad(), 0) != 4 ||
        op.getNanMode() != tosa::NanPropagationMode::PROPAGATE)
      return failure();
    Location loc = op.getLoc();
    Value start = tosa::getTosaConstShape(rewriter, loc, {0, 0, 0, 0});
    Value size = tosa::getTosaConstShape(rewriter, loc, type.getShape());
    rewriter.replaceOpWithNewOp<tosa::SliceOp>(op, type, op.getInput(), start,
                                               size);
    return success();
  }
};

/// A slice that moves before a reverse must start as far from the other end.
struct SliceBeforeReverse : Slip<tosa::SliceOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::SliceOp op,
                         PatternRewriter &rewriter) const override {
    auto reverse = op.getInput1().getDefiningOp<tosa::ReverseOp>();
    if (!reverse || reverse.getInput1().getType() != reverse.getType())
      return failure();
    Value slice =
        tosa::SliceOp::create(rewriter, op.getLoc(), op.getType(),
                              reverse.getInput1(), op.getStart(), op.getSize());
    rewriter.replaceOpWithNewOp<tosa::ReverseOp>(op, op.getType(), slice,
                                                 reverse.getAxisAttr());
    return success();
  }
};

} // namespace

std::vector<PassSpec> planted::blindPatternPasses() {
  return {
      {"planted-146-wide-product", "Takes the sign bit for a power of two",
       applyPatterns<WideProductByShifts>},
      {"planted-147-merged-divisors", "Multiplies two divisors that wrap",
       applyPatterns<MergeDivisors>},
      {"planted-148-count-of-shift", "Counts more zeros than there are bits",
       applyPatterns<CountBeforeShift>},
      {"planted-149-masked-shift", "Misses sign bits that a mask keeps",
       applyPatterns<UnsignMaskedShift>},
      {"planted-150-narrow-sum", "Sums lanes before extending them",
       applyPatterns<ReduceBeforeExtension<arith::ExtSIOp>,
                     ReduceBeforeExtension<arith::ExtUIOp>>},
      {"planted-151-covered-slice", "Compares two slices by their lane counts",
       applyPatterns<DropCoveredSlice>},
      {"planted-152-concat-of-slices", "Rejoins slices in any order",
       applyPatterns<RejoinSlices>},
      {"planted-153-between-strides", "Reads a slice between its strides",
       applyPatterns<ExtractFromInserted>},
      {"planted-154-unit-window", "Ignores the stride of a 1x1 pooling",
       applyPatterns<PoolAsSlice>},
      {"planted-155-slice-of-reverse", "Slices from the wrong end",
       applyPatterns<SliceBeforeReverse>},
  };
}
