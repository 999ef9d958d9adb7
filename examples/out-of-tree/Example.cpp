//===- Example.cpp - An out-of-tree dialect and pass ----------------------===//

#include "Example.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace {

struct TwiceOp : Op<TwiceOp, OpTrait::OneOperand, OpTrait::OneResult,
                    OpTrait::SameOperandsAndResultType> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TwiceOp)
  using Op::Op;

  static StringRef getOperationName() { return "example.twice"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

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

struct ReduceStrength : PassWrapper<ReduceStrength, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReduceStrength)

  StringRef getArgument() const override { return "example-reduce-strength"; }
  StringRef getDescription() const override {
    return "Replace integer ops with cheaper ones";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<RemainderToMask, TwiceToAdd>(&getContext());
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace

void example::registerDialect(DialectRegistry &registry) {
  registry.insert<ExampleDialect>();
}

void example::registerPasses() { PassRegistration<ReduceStrength>(); }
