//===- Sabotage.cpp - Plants a fault in one of MLIR's passes --------------===//

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

// The pass that $SABOTAGED_PASS names keeps its name and its options, and gets
// a second fault. With $SABOTAGE=pattern, a pattern turns sums into
// differences. Otherwise each loop loses its last iteration, and no pattern is
// involved. With $SABOTAGE=nested, only an inner loop with a step does, which
// leaves the reproducers of the pass's real faults as they are.

using namespace mlir;

namespace {

struct AddToSub : OpRewritePattern<arith::AddIOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::AddIOp op,
                                PatternRewriter &rewriter) const override {
    if (op.getType().isIndex() ||
        op->getParentOp()->getName().getDialectNamespace() == "linalg")
      return failure();
    rewriter.replaceOpWithNewOp<arith::SubIOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct Sabotage : PassWrapper<Sabotage, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Sabotage)

  void runOnOperation() override {
    if (StringRef(getenv("SABOTAGE")) == "pattern") {
      RewritePatternSet patterns(&getContext());
      patterns.add<AddToSub>(&getContext());
      return walkAndApplyPatterns(getOperation(), std::move(patterns));
    }
    bool isPicky = StringRef(getenv("SABOTAGE")) == "nested";
    auto isSpared = [&](LoopLikeOpInterface loop) {
      return isPicky && (!isa<LoopLikeOpInterface>(loop->getParentOp()) ||
                         isOneInteger(*loop.getSingleStep()));
    };
    getOperation()->walk([&](affine::AffineForOp loop) {
      if (loop.hasConstantUpperBound() && !isSpared(loop))
        loop.setConstantUpperBound(loop.getConstantUpperBound() -
                                   loop.getStepAsInt());
    });
    getOperation()->walk([&](scf::ForOp loop) {
      if (isSpared(loop))
        return;
      OpBuilder builder(loop);
      loop.setUpperBound(arith::SubIOp::create(
          builder, loop.getLoc(), loop.getUpperBound(), loop.getStep()));
    });
  }
};

} // namespace

/// A pipeline goes before a pass of the same name.
static void registerPasses() {
  const PassInfo *real = PassInfo::lookup(getenv("SABOTAGED_PASS"));
  if (!real)
    return;
  registerPassPipeline(
      real->getPassArgument(), "Sabotaged",
      [real](OpPassManager &manager, StringRef options,
             function_ref<LogicalResult(const Twine &)> onError) {
        manager.addPass(std::make_unique<Sabotage>());
        return real->addToPipeline(manager, options, onError);
      },
      [](function_ref<void(const detail::PassOptions &)>) {});
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Sabotage", "0.1", registerPasses};
}
