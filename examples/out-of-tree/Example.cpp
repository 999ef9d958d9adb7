//===- Example.cpp - An out-of-tree dialect and its passes ----------------===//

#include "Example.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using example::TwiceOp;

MLIR_DEFINE_EXPLICIT_TYPE_ID(example::TwiceOp)

TwiceOp TwiceOp::create(OpBuilder &builder, Location loc, Value x) {
  return cast<TwiceOp>(builder.create(
      loc, builder.getStringAttr(getOperationName()), x, x.getType()));
}

LogicalResult TwiceOp::verify() {
  if (!getOperand().getType().isSignlessInteger())
    return emitOpError("takes a signless integer");
  return success();
}

namespace {

struct ExampleDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExampleDialect)

  explicit ExampleDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<ExampleDialect>()) {
    addOperations<TwiceOp>();
  }
  static StringRef getDialectNamespace() { return "example"; }
};

/// twice(x) -> x + x
struct TwiceToAdd : OpRewritePattern<TwiceOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(TwiceOp op,
                                PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, op.getOperand(),
                                               op.getOperand());
    return success();
  }
};

/// x % 2^n -> x & (2^n - 1). This is the bug: it is wrong for a negative x.
struct RemainderToMask : OpRewritePattern<arith::RemSIOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(arith::RemSIOp op,
                                PatternRewriter &rewriter) const override {
    APInt divisor;
    if (!op.getType().isIntOrIndex() ||
        !matchPattern(op.getRhs(), m_ConstantInt(&divisor)) ||
        !divisor.isPowerOf2())
      return failure();
    Value mask = arith::ConstantOp::create(
        rewriter, op.getLoc(),
        rewriter.getIntegerAttr(op.getType(), divisor - 1));
    rewriter.replaceOpWithNewOp<arith::AndIOp>(op, op.getLhs(), mask);
    return success();
  }
};

/// twice(twice(x)) -> x << 4. This is the other bug: the shift should be by 2.
struct TwiceTwiceToShift : OpRewritePattern<TwiceOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(TwiceOp op,
                                PatternRewriter &rewriter) const override {
    auto inner = op.getOperand().getDefiningOp<TwiceOp>();
    if (!inner)
      return failure();
    Value amount = arith::ConstantOp::create(
        rewriter, op.getLoc(),
        rewriter.getIntegerAttr(op.getOperand().getType(), 4));
    rewriter.replaceOpWithNewOp<arith::ShLIOp>(op, inner.getOperand(), amount);
    return success();
  }
};

/// A pass that applies `Patterns` once to each op.
template <typename Derived, typename... Patterns>
struct PatternPass : PassWrapper<Derived, OperationPass<>> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&this->getContext());
    patterns.add<Patterns...>(&this->getContext());
    walkAndApplyPatterns(this->getOperation(), std::move(patterns));
  }
};

struct Lower : PatternPass<Lower, TwiceToAdd> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Lower)

  StringRef getArgument() const override { return "example-lower"; }
  StringRef getDescription() const override { return "Lower to arith"; }
};

struct ReduceStrength
    : PatternPass<ReduceStrength, RemainderToMask, TwiceToAdd> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReduceStrength)

  StringRef getArgument() const override { return "example-reduce-strength"; }
  StringRef getDescription() const override {
    return "Replace integer ops with cheaper ones";
  }
};

struct Combine : PatternPass<Combine, TwiceTwiceToShift> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Combine)

  StringRef getArgument() const override { return "example-combine"; }
  StringRef getDescription() const override { return "Merge chains of ops"; }
};

} // namespace

void example::registerDialect(DialectRegistry &registry) {
  registry.insert<ExampleDialect>();
}

void example::registerPasses() {
  PassRegistration<Lower>();
  PassRegistration<ReduceStrength>();
  PassRegistration<Combine>();
}
