//===- Slips.cpp - Rewrite patterns with one slip each --------------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

namespace {

/// (x << n) >> n is x for a signed shift only under nsw; this takes nuw too.
struct CancelShifts : Slip<arith::ShRSIOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::ShRSIOp op,
                         PatternRewriter &rewriter) const override {
    auto left = op.getLhs().getDefiningOp<arith::ShLIOp>();
    if (!left || !isEqualConstantIntOrValue(left.getRhs(), op.getRhs()) ||
        left.getOverflowFlags() == arith::IntegerOverflowFlags::none)
      return failure();
    rewriter.replaceOp(op, left.getLhs());
    return success();
  }
};

/// a < b ? a : b is b where b is a NaN, but minnumf gives a. Likewise maxnumf.
struct SelectToExtremum : Slip<arith::SelectOp> {
  using Slip::Slip;

  LogicalResult simplify(arith::SelectOp op,
                         PatternRewriter &rewriter) const override {
    auto compare = op.getCondition().getDefiningOp<arith::CmpFOp>();
    Value lhs = op.getTrueValue(), rhs = op.getFalseValue();
    if (!compare || compare.getLhs() != lhs || compare.getRhs() != rhs)
      return failure();
    switch (compare.getPredicate()) {
    case arith::CmpFPredicate::OLT:
    case arith::CmpFPredicate::OLE:
      rewriter.replaceOpWithNewOp<arith::MinNumFOp>(op, lhs, rhs);
      return success();
    case arith::CmpFPredicate::OGT:
    case arith::CmpFPredicate::OGE:
      rewriter.replaceOpWithNewOp<arith::MaxNumFOp>(op, lhs, rhs);
      return success();
    default:
      return failure();
    }
  }
};

/// (-x)^n is -(x^n) for an odd n, but n % 2 == 1 misses the negative ones.
struct HoistNegationFromPower : Slip<math::FPowIOp> {
  using Slip::Slip;

  LogicalResult simplify(math::FPowIOp op,
                         PatternRewriter &rewriter) const override {
    auto negation = op.getLhs().getDefiningOp<arith::NegFOp>();
    APInt exponent;
    if (!negation || !matchPattern(op.getRhs(), m_ConstantInt(&exponent)) ||
        !exponent.isSignedIntN(64))
      return failure();
    Value power =
        math::FPowIOp::create(rewriter, op.getLoc(), negation.getOperand(),
                              op.getRhs(), op.getFastmathAttr());
    if (exponent.getSExtValue() % 2 == 1)
      power = arith::NegFOp::create(rewriter, op.getLoc(), power);
    rewriter.replaceOp(op, power);
    return success();
  }
};

/// The sum in (x + (c - 1)) / c may wrap.
struct ExpandCeilingDivision : Slip<index::CeilDivUOp> {
  using Slip::Slip;

  LogicalResult simplify(index::CeilDivUOp op,
                         PatternRewriter &rewriter) const override {
    std::optional<int64_t> divisor = getConstantIntValue(op.getRhs());
    if (!divisor || *divisor <= 0)
      return failure();
    Value bias = index::ConstantOp::create(rewriter, op.getLoc(), *divisor - 1);
    Value sum = index::AddOp::create(rewriter, op.getLoc(), op.getLhs(), bias);
    rewriter.replaceOpWithNewOp<index::DivUOp>(op, sum, op.getRhs());
    return success();
  }
};

/// Takes 32 bits to be enough to hold an index on its way there and back.
struct CancelIndexCasts : Slip<index::CastSOp> {
  using Slip::Slip;

  LogicalResult simplify(index::CastSOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getInput().getDefiningOp<index::CastSOp>();
    if (!inner || !op.getType().isIndex() ||
        inner.getType().getIntOrFloatBitWidth() < 32)
      return failure();
    rewriter.replaceOp(op, inner.getInput());
    return success();
  }
};

/// An else of the outer branch now also runs where only the inner one fails.
struct MergeNestedBranches : Slip<scf::IfOp> {
  using Slip::Slip;

  LogicalResult simplify(scf::IfOp op,
                         PatternRewriter &rewriter) const override {
    auto body = op.thenBlock()->without_terminator();
    if (op.getNumResults() != 0 || !llvm::hasSingleElement(body))
      return failure();
    auto inner = dyn_cast<scf::IfOp>(*body.begin());
    if (!inner || inner.elseBlock())
      return failure();
    Value both = arith::AndIOp::create(rewriter, op.getLoc(), op.getCondition(),
                                       inner.getCondition());
    rewriter.modifyOpInPlace(op, [&] { op.getConditionMutable().set(both); });
    rewriter.eraseOp(inner.thenYield());
    rewriter.inlineBlockBefore(inner.thenBlock(), inner);
    rewriter.eraseOp(inner);
    return success();
  }
};

/// The indices come back only if each is below its bound, as `disjoint` says.
struct CancelLinearization : Slip<affine::AffineDelinearizeIndexOp> {
  using Slip::Slip;

  LogicalResult simplify(affine::AffineDelinearizeIndexOp op,
                         PatternRewriter &rewriter) const override {
    auto linearize =
        op.getLinearIndex().getDefiningOp<affine::AffineLinearizeIndexOp>();
    if (!linearize || linearize.getMultiIndex().size() != op.getNumResults() ||
        linearize.getEffectiveBasis() != op.getEffectiveBasis())
      return failure();
    rewriter.replaceOp(op, llvm::to_vector(linearize.getMultiIndex()));
    return success();
  }
};

/// Scales the position by the size of the dimension before, not of this one.
struct ExtractFromElements : Slip<tensor::ExtractOp> {
  using Slip::Slip;

  LogicalResult simplify(tensor::ExtractOp op,
                         PatternRewriter &rewriter) const override {
    auto source = op.getTensor().getDefiningOp<tensor::FromElementsOp>();
    if (!source)
      return failure();
    size_t position = 0;
    int64_t scale = 1;
    for (auto [subscript, size] :
         llvm::zip_equal(op.getIndices(), source.getType().getShape())) {
      std::optional<int64_t> constant = getConstantIntValue(subscript);
      if (!constant || *constant < 0 || *constant >= size)
        return failure();
      position = position * scale + *constant;
      scale = size;
    }
    if (position >= source.getElements().size())
      return failure();
    rewriter.replaceOp(op, source.getElements()[position]);
    return success();
  }
};

/// Asks that both padding values be constant, but not that they be equal.
struct MergePads : Slip<tensor::PadOp> {
  using Slip::Slip;

  static bool isSimple(tensor::PadOp pad) {
    return pad.getLow().empty() && pad.getHigh().empty() && !pad.getNofold() &&
           pad.getConstantPaddingValue();
  }

  static SmallVector<int64_t> add(ArrayRef<int64_t> lhs,
                                  ArrayRef<int64_t> rhs) {
    SmallVector<int64_t> sums;
    for (auto [a, b] : llvm::zip_equal(lhs, rhs))
      sums.push_back(a + b);
    return sums;
  }

  LogicalResult simplify(tensor::PadOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getSource().getDefiningOp<tensor::PadOp>();
    if (!inner || !isSimple(inner) || !isSimple(op))
      return failure();
    rewriter.modifyOpInPlace(op, [&] {
      op.getSourceMutable().set(inner.getSource());
      op.setStaticLow(add(op.getStaticLow(), inner.getStaticLow()));
      op.setStaticHigh(add(op.getStaticHigh(), inner.getStaticHigh()));
    });
    return success();
  }
};

/// A slice that starts before the inserted lanes may still reach into them.
struct SlicePastInsert : Slip<vector::ExtractStridedSliceOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::ExtractStridedSliceOp op,
                         PatternRewriter &rewriter) const override {
    auto insert = op.getSource().getDefiningOp<vector::InsertStridedSliceOp>();
    if (!insert || insert.getSourceVectorType().getRank() !=
                       insert.getDestVectorType().getRank())
      return failure();
    for (auto [start, begin, size] :
         llvm::zip(extractFromIntegerArrayAttr<int64_t>(op.getOffsets()),
                   extractFromIntegerArrayAttr<int64_t>(insert.getOffsets()),
                   insert.getSourceVectorType().getShape())) {
      if (begin <= start && start < begin + size)
        continue;
      rewriter.modifyOpInPlace(
          op, [&] { op.getSourceMutable().set(insert.getDest()); });
      return success();
    }
    return failure();
  }
};

/// Lanes that are out of bounds read as the padding, not as what was written.
struct ForwardTransfer : Slip<vector::TransferReadOp> {
  using Slip::Slip;

  LogicalResult simplify(vector::TransferReadOp op,
                         PatternRewriter &rewriter) const override {
    auto write = op.getBase().getDefiningOp<vector::TransferWriteOp>();
    if (!write || write.getMask() || op.getMask() ||
        isa<vector::MaskOp>(op->getParentOp()) ||
        write.getVectorType() != op.getVectorType() ||
        write.getPermutationMap() != op.getPermutationMap() ||
        !isEqualConstantIntOrValueArray(getAsOpFoldResult(write.getIndices()),
                                        getAsOpFoldResult(op.getIndices())))
      return failure();
    rewriter.replaceOp(op, write.getValueToStore());
    return success();
  }
};

/// An addend may stand in for a filled accumulator only if the fill is zero.
struct AccumulateIntoAddend : Slip<linalg::AddOp> {
  using Slip::Slip;

  LogicalResult simplify(linalg::AddOp op,
                         PatternRewriter &rewriter) const override {
    if (!op.hasPureTensorSemantics())
      return failure();
    Type type = op->getResult(0).getType();
    for (unsigned side : {0, 1}) {
      Value product = op.getInputs()[side], addend = op.getInputs()[1 - side];
      auto matmul = product.getDefiningOp<linalg::MatmulOp>();
      if (!matmul || !product.hasOneUse() || product.getType() != type ||
          addend.getType() != type ||
          !matmul.getOutputs()[0].getDefiningOp<linalg::FillOp>())
        continue;
      auto fused = cast<linalg::MatmulOp>(rewriter.clone(*matmul));
      rewriter.modifyOpInPlace(fused,
                               [&] { fused.setDpsInitOperand(0, addend); });
      rewriter.replaceOp(op, fused);
      return success();
    }
    return failure();
  }
};

/// A cast to as many bits or more may still lose some: from f32 to i32, say.
struct SkipWideningCast : Slip<tosa::CastOp> {
  using Slip::Slip;

  LogicalResult simplify(tosa::CastOp op,
                         PatternRewriter &rewriter) const override {
    auto inner = op.getInput().getDefiningOp<tosa::CastOp>();
    if (!inner)
      return failure();
    Value source = inner.getInput();
    Type from = getElementTypeOrSelf(source);
    Type via = getElementTypeOrSelf(inner.getType());
    if (!from.isIntOrFloat() || !via.isIntOrFloat() ||
        via.getIntOrFloatBitWidth() < from.getIntOrFloatBitWidth() ||
        failed(verifyCompatibleShape(source.getType(), op.getType())))
      return failure();
    if (source.getType() == op.getType())
      rewriter.replaceOp(op, source);
    else
      rewriter.modifyOpInPlace(op, [&] { op.getInputMutable().set(source); });
    return success();
  }
};

} // namespace

std::vector<PassSpec> planted::slipPatternPasses() {
  return {
      {"planted-46-shift-round-trip", "Cancels shifts under either wrap flag",
       applyPatterns<CancelShifts>},
      {"planted-47-select-as-extremum",
       "Turns a select into minnumf or maxnumf",
       applyPatterns<SelectToExtremum>},
      {"planted-48-power-of-negation", "Takes negative exponents for even",
       applyPatterns<HoistNegationFromPower>},
      {"planted-50-ceiling-division", "Rounds up by a sum that may wrap",
       applyPatterns<ExpandCeilingDivision>},
      {"planted-51-index-round-trip", "Takes an index to fit in 32 bits",
       applyPatterns<CancelIndexCasts>},
      {"planted-53-nested-branches", "Merges two branches despite an else",
       applyPatterns<MergeNestedBranches>},
      {"planted-55-delinearized-index", "Takes any linearization for disjoint",
       applyPatterns<CancelLinearization>},
      {"planted-58-element-position", "Flattens indices by the wrong sizes",
       applyPatterns<ExtractFromElements>},
      {"planted-59-pad-of-pad", "Merges pads of different values",
       applyPatterns<MergePads>},
      {"planted-60-slice-of-insert", "Looks only at where a slice starts",
       applyPatterns<SlicePastInsert>},
      {"planted-61-read-of-write", "Forwards lanes that are out of bounds",
       applyPatterns<ForwardTransfer>},
      {"planted-63-sum-of-matmul", "Takes a filled accumulator for zero",
       applyPatterns<AccumulateIntoAddend>},
      {"planted-65-cast-of-cast", "Takes a cast to as many bits for exact",
       applyPatterns<SkipWideningCast>},
  };
}
