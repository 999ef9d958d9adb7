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

/// The low bits of a negative number are its remainder only if they are zero.
struct CompareLowBits : Slip<arith::CmpIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::CmpIOp op,
                         PatternRewriter &rewriter) const override {
    using Predicate = arith::CmpIPredicate;
    auto remainder = op.getLhs().getDefiningOp<arith::RemSIOp>();
    APInt divisor;
    if (!remainder || !matchPattern(op.getRhs(), m_Constant()) ||
        !llvm::is_contained({Predicate::eq, Predicate::ne},
                            op.getPredicate()) ||
        !matchPattern(remainder.getRhs(), m_ConstantInt(&divisor)) ||
        divisor.isNegative() || !divisor.isPowerOf2())
      return failure();
    Value mask = createScalarOrSplatConstant(rewriter, op.getLoc(),
                                             remainder.getType(), divisor - 1);
    Value bits =
        arith::AndIOp::create(rewriter, op.getLoc(), remainder.getLhs(), mask);
    rewriter.modifyOpInPlace(op, [&] { op.getLhsMutable().set(bits); });
    return success();
  }
};

/// x + c carries if x is above ~c, but not yet if it is equal.
struct CarryByComparison : Slip<arith::AddUIExtendedOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::AddUIExtendedOp op,
                         PatternRewriter &rewriter) const override {
    Value x = op.getLhs();
    APInt addend;
    if (getElementTypeOrSelf(x).isIndex() ||
        !matchPattern(op.getRhs(), m_ConstantInt(&addend)) || addend.isZero())
      return failure();
    Location loc = op.getLoc();
    Value sum = arith::AddIOp::create(rewriter, loc, x, op.getRhs());
    Value room =
        createScalarOrSplatConstant(rewriter, loc, x.getType(), ~addend);
    Value carry = arith::CmpIOp::create(rewriter, loc,
                                        arith::CmpIPredicate::uge, x, room);
    rewriter.replaceOp(op, ValueRange{sum, carry});
    return success();
  }
};

/// A negative power is zero for any base but 1 and -1; this forgets the latter.
struct ExpandConstantPower : Slip<math::IPowIOp> {
  using Slip::Slip;

  LogicalResult simplify(math::IPowIOp op,
                         PatternRewriter &rewriter) const override {
    APInt exponent;
    if (!matchPattern(op.getRhs(), m_ConstantInt(&exponent)) ||
        exponent.getBitWidth() == 1 || exponent.sgt(8))
      return failure();
    Location loc = op.getLoc();
    auto constant = [&](unsigned value) {
      return createScalarOrSplatConstant(rewriter, loc, op.getType(),
                                         APInt(exponent.getBitWidth(), value));
    };
    Value base = op.getLhs(), power = constant(1);
    if (exponent.isNegative()) {
      Value isOne = arith::CmpIOp::create(
          rewriter, loc, arith::CmpIPredicate::eq, base, power);
      power = arith::SelectOp::create(rewriter, loc, isOne, power, constant(0));
    }
    for (; exponent.isStrictlyPositive(); --exponent)
      power = arith::MulIOp::create(rewriter, loc, power, base);
    rewriter.replaceOp(op, power);
    return success();
  }
};

/// (x + c) % d is (x + c % d) % d only if the sums do not wrap.
struct ReduceAddend : Slip<index::RemUOp> {
  using Slip::Slip;

  LogicalResult simplify(index::RemUOp op,
                         PatternRewriter &rewriter) const override {
    auto sum = op.getLhs().getDefiningOp<index::AddOp>();
    if (!sum)
      return failure();
    std::optional<int64_t> addend = getConstantIntValue(sum.getRhs());
    std::optional<int64_t> divisor = getConstantIntValue(op.getRhs());
    if (!addend || !divisor || *divisor <= 0 || *addend < *divisor)
      return failure();
    Location loc = op.getLoc();
    Value rest = index::ConstantOp::create(rewriter, loc, *addend % *divisor);
    Value reduced = index::AddOp::create(rewriter, loc, sum.getLhs(), rest);
    rewriter.modifyOpInPlace(op, [&] { op.getLhsMutable().set(reduced); });
    return success();
  }
};

/// Two boxes of lanes meet in a box, but their union is one only in 1-D.
template <typename LogicOpT, typename BoundOpT>
struct CombineMasks : Slip<LogicOpT> {
  using Slip<LogicOpT>::Slip;

  static SmallVector<Value> getBounds(OpBuilder &builder, Operation *mask) {
    SmallVector<Value> bounds(mask->getOperands());
    if (auto constant = dyn_cast<vector::ConstantMaskOp>(mask))
      for (int64_t size : constant.getMaskDimSizes())
        bounds.push_back(
            arith::ConstantIndexOp::create(builder, mask->getLoc(), size));
    return bounds;
  }

  LogicalResult simplify(LogicOpT op,
                         PatternRewriter &rewriter) const override {
    Operation *lhs = op.getLhs().getDefiningOp();
    Operation *rhs = op.getRhs().getDefiningOp();
    for (Operation *mask : {lhs, rhs})
      if (!isa_and_nonnull<vector::ConstantMaskOp, vector::CreateMaskOp>(mask))
        return failure();
    auto type = cast<VectorType>(op.getType());
    if (type.isScalable())
      return failure();
    SmallVector<Value> bounds = getBounds(rewriter, lhs);
    SmallVector<Value> others = getBounds(rewriter, rhs);
    for (auto [bound, other] : llvm::zip_equal(bounds, others))
      bound = BoundOpT::create(rewriter, op.getLoc(), bound, other);
    rewriter.replaceOpWithNewOp<vector::CreateMaskOp>(op, type, bounds);
    return success();
  }
};

/// The source may fit the transposed shape though its dimensions have moved.
struct BroadcastPastTranspose : Slip<vector::TransposeOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::TransposeOp op,
                         PatternRewriter &rewriter) const override {
    auto broadcast = op.getVector().getDefiningOp<vector::BroadcastOp>();
    VectorType type = op.getResultVectorType();
    if (!broadcast ||
        vector::isBroadcastableTo(broadcast.getSourceType(), type) !=
            vector::BroadcastableToResult::Success)
      return failure();
    rewriter.replaceOpWithNewOp<vector::BroadcastOp>(op, type,
                                                     broadcast.getSource());
    return success();
  }
};

/// Lanes at one position are multiplied only if the two maps are equal.
struct ContractByReduction : Slip<vector::ContractionOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ContractionOp op,
                         PatternRewriter &rewriter) const override {
    VectorType type = op.getLhsType();
    SmallVector<AffineMap> maps = op.getIndexingMapsArray();
    if (op.isMasked() || type != op.getRhsType() || type.isScalable() ||
        !type.getElementType().isSignlessInteger() ||
        getElementTypeOrSelf(op.getAccType()) != type.getElementType() ||
        !maps[0].isIdentity() || !maps[1].isPermutation() ||
        !llvm::is_sorted(maps[2].getResults(), [](AffineExpr a, AffineExpr b) {
          return cast<AffineDimExpr>(a).getPosition() <
                 cast<AffineDimExpr>(b).getPosition();
        }))
      return failure();
    SmallVector<bool> isReduced;
    for (unsigned dim = 0; dim < maps[2].getNumDims(); ++dim)
      isReduced.push_back(!maps[2].isFunctionOfDim(dim));
    Value product =
        arith::MulIOp::create(rewriter, op.getLoc(), op.getLhs(), op.getRhs());
    rewriter.replaceOpWithNewOp<vector::MultiDimReductionOp>(
        op, product, op.getAcc(), isReduced, op.getKind());
    return success();
  }
};

/// Equal types do not mean equal shapes if two of the sizes are dynamic.
struct CancelReshapes : Slip<tensor::ExpandShapeOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ExpandShapeOp op,
                         PatternRewriter &rewriter) const override {
    auto collapse = op.getSrc().getDefiningOp<tensor::CollapseShapeOp>();
    if (!collapse || collapse.getSrcType() != op.getResultType())
      return failure();
    rewriter.replaceOp(op, collapse.getSrc());
    return success();
  }
};

/// An op that keeps the order may still make ties, of which the first wins.
struct ArgMaxPastMonotone : Slip<tosa::ArgMaxOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::ArgMaxOp op,
                         PatternRewriter &rewriter) const override {
    Operation *monotone = op.getInput().getDefiningOp();
    if (!isa_and_nonnull<tosa::CeilOp, tosa::ClampOp, tosa::FloorOp>(monotone))
      return failure();
    auto clamp = dyn_cast<tosa::ClampOp>(monotone);
    Value input = monotone->getOperand(0);
    if (input.getType() != op.getInput().getType() ||
        (clamp && clamp.getNanMode() != tosa::NanPropagationMode::PROPAGATE))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { op.getInputMutable().set(input); });
    return success();
  }
};

/// The op may change the padding value too, which it no longer sees.
template <typename UnaryOpT>
struct ApplyBeforePadding : Slip<UnaryOpT> {
  using Slip<UnaryOpT>::Slip;

  LogicalResult simplify(UnaryOpT op,
                         PatternRewriter &rewriter) const override {
    Value padded = op->getOperand(0);
    auto pad = padded.getDefiningOp<tosa::PadOp>();
    if (!pad || padded.getType() != op.getType())
      return failure();
    Operation *inner = rewriter.clone(*op.getOperation());
    inner->setOperand(0, pad.getInput1());
    inner->getResult(0).setType(pad.getInput1().getType());
    Operation *outer = rewriter.clone(*pad);
    outer->setOperand(0, inner->getResult(0));
    rewriter.replaceOp(op, outer);
    return success();
  }
};

} // namespace

std::vector<PassSpec> planted::blindPatternPasses() {
  return {
      {"planted-126-compared-remainder", "Masks for a signed remainder",
       applyPatterns<CompareLowBits>},
      {"planted-127-constant-carry", "Carries one value too early",
       applyPatterns<CarryByComparison>},
      {"planted-128-negative-power", "Takes a negative power of -1 for zero",
       applyPatterns<ExpandConstantPower>},
      {"planted-129-remainder-of-sum", "Reduces the addend of a sum that wraps",
       applyPatterns<ReduceAddend>},
      {"planted-130-union-of-masks", "Takes the union of two masks for a box",
       applyPatterns<CombineMasks<arith::AndIOp, arith::MinSIOp>,
                     CombineMasks<arith::OrIOp, arith::MaxSIOp>>},
      {"planted-131-transposed-broadcast", "Drops a transpose if shapes fit",
       applyPatterns<BroadcastPastTranspose>},
      {"planted-132-lanewise-contraction", "Ignores a permuted second factor",
       applyPatterns<ContractByReduction>},
      {"planted-133-reshape-round-trip", "Takes equal types for equal shapes",
       applyPatterns<CancelReshapes>},
      {"planted-134-argmax-of-monotone", "Misses the ties that a clamp makes",
       applyPatterns<ArgMaxPastMonotone>},
      {"planted-135-unary-of-pad", "Leaves the padding out of a clamp or abs",
       applyPatterns<ApplyBeforePadding<tosa::AbsOp>,
                     ApplyBeforePadding<tosa::ClampOp>>},
  };
}
