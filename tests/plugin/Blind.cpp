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
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

namespace {

/// A negative mask fits the narrow type as well, but keeps the extended bits.
struct MaskBeforeExtension : Slip<arith::AndIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::AndIOp op,
                         PatternRewriter &rewriter) const override {
    auto extension = op.getLhs().getDefiningOp<arith::ExtSIOp>();
    APInt bits;
    if (!extension || !matchPattern(op.getRhs(), m_ConstantInt(&bits)))
      return failure();
    Value narrow = extension.getIn();
    if (!bits.isSignedIntN(
            getElementTypeOrSelf(narrow).getIntOrFloatBitWidth()))
      return failure();
    Value mask = arith::TruncIOp::create(rewriter, op.getLoc(),
                                         narrow.getType(), op.getRhs());
    Value masked = arith::AndIOp::create(rewriter, op.getLoc(), narrow, mask);
    rewriter.replaceOpWithNewOp<arith::ExtUIOp>(op, op.getType(), masked);
    return success();
  }
};

/// The sign bit alone is a power of two only in an unsigned product.
template <typename MulOpT, typename ShiftOpT>
struct MultiplyByShifts : Slip<MulOpT> {
  using Slip<MulOpT>::Slip;

  LogicalResult simplify(MulOpT op, PatternRewriter &rewriter) const override {
    Value x = op.getLhs();
    APInt factor;
    if (getElementTypeOrSelf(x).isIndex() ||
        !matchPattern(op.getRhs(), m_ConstantInt(&factor)) ||
        !factor.isPowerOf2() || factor.isOne())
      return failure();
    Location loc = op.getLoc();
    unsigned width = factor.getBitWidth(), bits = factor.logBase2();
    auto amount = [&](unsigned value) {
      return createScalarOrSplatConstant(rewriter, loc, x.getType(),
                                         APInt(width, value));
    };
    Value low = arith::ShLIOp::create(rewriter, loc, x, amount(bits));
    Value high = ShiftOpT::create(rewriter, loc, x, amount(width - bits));
    rewriter.replaceOp(op, ValueRange{low, high});
    return success();
  }
};

/// A shift adds trailing zeros only until the count reaches the width.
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

/// -0.0 has its sign set, though it is not less than zero.
struct CopyConstantSign : Slip<math::CopySignOp> {
  using Slip::Slip;

  LogicalResult simplify(math::CopySignOp op,
                         PatternRewriter &rewriter) const override {
    APFloat sign(0.0);
    if (!matchPattern(op.getRhs(), m_ConstantFloat(&sign)) || sign.isNaN())
      return failure();
    Value result = math::AbsFOp::create(rewriter, op.getLoc(), op.getLhs());
    if (sign < APFloat::getZero(sign.getSemantics()))
      result = arith::NegFOp::create(rewriter, op.getLoc(), result);
    rewriter.replaceOp(op, result);
    return success();
  }
};

/// x / c < d is x < c * d, but x / c <= d allows a remainder on top of that.
struct CompareBeforeDivision : Slip<index::CmpOp> {
  using Slip::Slip;

  LogicalResult simplify(index::CmpOp op,
                         PatternRewriter &rewriter) const override {
    using Predicate = index::IndexCmpPredicate;
    auto quotient = op.getLhs().getDefiningOp<index::DivUOp>();
    if (!quotient || !llvm::is_contained({Predicate::ULT, Predicate::ULE,
                                          Predicate::UGT, Predicate::UGE},
                                         op.getPred()))
      return failure();
    std::optional<int64_t> divisor = getConstantIntValue(quotient.getRhs());
    std::optional<int64_t> bound = getConstantIntValue(op.getRhs());
    int64_t product;
    if (!divisor || !bound || *divisor <= 0 || *bound < 0 ||
        llvm::MulOverflow(*divisor, *bound, product))
      return failure();
    Value scaled = index::ConstantOp::create(rewriter, op.getLoc(), product);
    rewriter.modifyOpInPlace(op, [&] {
      op.getLhsMutable().set(quotient.getLhs());
      op.getRhsMutable().set(scaled);
    });
    return success();
  }
};

/// Compares as unsigned, though a negative count sets no lane.
struct ExtractFromMask : Slip<vector::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto mask = op.getSource().getDefiningOp<vector::CreateMaskOp>();
    if (!mask || op.getSourceVectorType().getRank() != 1 ||
        isa<VectorType>(op.getType()))
      return failure();
    Value lane = getValueOrCreateConstantIndexOp(rewriter, op.getLoc(),
                                                 op.getMixedPosition()[0]);
    rewriter.replaceOpWithNewOp<arith::CmpIOp>(op, arith::CmpIPredicate::ult,
                                               lane, mask->getOperand(0));
    return success();
  }
};

/// A square accumulator has the right type already, but must be transposed too.
struct SwapOuterProduct : Slip<vector::TransposeOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::TransposeOp op,
                         PatternRewriter &rewriter) const override {
    auto product = op.getVector().getDefiningOp<vector::OuterProductOp>();
    VectorType type = op.getResultVectorType();
    if (!product || type.isScalable() || op.getPermutation()[0] != 1)
      return failure();
    Value accumulator = product.getAcc();
    if (accumulator && accumulator.getType() != type)
      accumulator = vector::TransposeOp::create(
          rewriter, op.getLoc(), accumulator, op.getPermutation());
    rewriter.replaceOpWithNewOp<vector::OuterProductOp>(
        op, type, product.getRhs(), product.getLhs(), accumulator,
        product.getKind());
    return success();
  }
};

/// An element between two strided ones still comes from the destination.
struct ExtractFromInsertedSlice : Slip<tensor::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto insert = op.getTensor().getDefiningOp<tensor::InsertSliceOp>();
    auto position = getConstantIntValues(getAsOpFoldResult(op.getIndices()));
    if (!insert || !position || insert->getNumOperands() != 2 ||
        insert.getSourceType().getShape() != insert.getStaticSizes())
      return failure();
    for (auto [at, offset, size, stride] :
         llvm::zip_equal(*position, insert.getStaticOffsets(),
                         insert.getStaticSizes(), insert.getStaticStrides())) {
      if (stride <= 0 || at < offset || (at - offset) / stride >= size)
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

/// A product of integers is shifted afterwards, even if a factor is one.
struct DropUnitFactor : Slip<tosa::MulOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::MulOp op,
                         PatternRewriter &rewriter) const override {
    if (!cast<ShapedType>(op.getType()).hasStaticShape())
      return failure();
    for (unsigned side : {0, 1}) {
      Value factor = op->getOperand(side), other = op->getOperand(1 - side);
      if (other.getType() != op.getType() || !matchPattern(factor, m_One()))
        continue;
      rewriter.replaceOp(op, other);
      return success();
    }
    return failure();
  }
};

/// Maps the axis by the inverse permutation, which differs for a rotation.
struct ReverseBeforeTranspose : Slip<tosa::ReverseOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::ReverseOp op,
                         PatternRewriter &rewriter) const override {
    auto transpose = op.getInput1().getDefiningOp<tosa::TransposeOp>();
    if (!transpose)
      return failure();
    ArrayRef<int32_t> order = transpose.getPerms();
    const int32_t *axis = llvm::find(order, int32_t(op.getAxis()));
    if (axis == order.end())
      return failure();
    Value input = transpose.getInput1();
    Value reversed = tosa::ReverseOp::create(
        rewriter, op.getLoc(), input.getType(), input,
        rewriter.getI32IntegerAttr(axis - order.begin()));
    rewriter.replaceOpWithNewOp<tosa::TransposeOp>(op, op.getType(), reversed,
                                                   transpose.getPermsAttr());
    return success();
  }
};

} // namespace

std::vector<PassSpec> planted::blindPatternPasses() {
  return {
      {"planted-106-masked-extension", "Narrows a mask that is negative",
       applyPatterns<MaskBeforeExtension>},
      {"planted-107-extended-product", "Takes the sign bit for a power of two",
       applyPatterns<MultiplyByShifts<arith::MulSIExtendedOp, arith::ShRSIOp>,
                     MultiplyByShifts<arith::MulUIExtendedOp, arith::ShRUIOp>>},
      {"planted-108-count-of-shift", "Counts trailing zeros past the width",
       applyPatterns<CountBeforeShift>},
      {"planted-109-constant-sign", "Takes a negative zero for positive",
       applyPatterns<CopyConstantSign>},
      {"planted-110-compared-quotient", "Scales a bound without the remainder",
       applyPatterns<CompareBeforeDivision>},
      {"planted-111-lane-of-mask", "Takes the count of a mask for unsigned",
       applyPatterns<ExtractFromMask>},
      {"planted-112-swapped-product", "Leaves a square accumulator as it is",
       applyPatterns<SwapOuterProduct>},
      {"planted-113-element-of-insert", "Misses the gaps of a strided slice",
       applyPatterns<ExtractFromInsertedSlice>},
      {"planted-114-unit-factor", "Drops a product by one with its shift",
       applyPatterns<DropUnitFactor>},
      {"planted-115-reversed-transpose", "Maps an axis the wrong way round",
       applyPatterns<ReverseBeforeTranspose>},
  };
}
