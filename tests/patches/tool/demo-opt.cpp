//===- demo-opt.cpp - A small opt tool for patches to change --------------===//

#include "Demo.h"

using namespace mlir;

static std::optional<APInt> constantOf(Value value) {
  APInt number;
  if (!value.getType().isSignlessInteger() ||
      !matchPattern(value, m_ConstantInt(&number)))
    return std::nullopt;
  return number;
}

static Value makeConstant(OpBuilder &builder, Value like, const APInt &number) {
  return arith::ConstantOp::create(
      builder, like.getLoc(), builder.getIntegerAttr(like.getType(), number));
}

static bool isSingleBit(const APInt &number) { return number.isPowerOf2(); }

namespace {

struct RemainderToMask : OpRewritePattern<arith::RemUIOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::RemUIOp op,
                                PatternRewriter &rewriter) const override {
    std::optional<APInt> divisor = constantOf(op.getRhs());
    if (!divisor || !isSingleBit(*divisor))
      return failure();
    rewriter.replaceOpWithNewOp<arith::AndIOp>(
        op, op.getLhs(), makeConstant(rewriter, op, *divisor - 1));
    return success();
  }
};

struct Simplify : PassWrapper<Simplify, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Simplify)

  StringRef getArgument() const override { return "demo-simplify"; }
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<RemainderToMask>(&getContext());
    (void)applyPatternsGreedily(getOperation(), std::move(patterns),
                                GreedyRewriteConfig().enableFolding(false));
  }
};

} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  PassRegistration<Simplify>();
  return asMainReturnCode(MlirOptMain(argc, argv, "demo-opt", registry));
}
