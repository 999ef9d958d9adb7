//===- Planted.h - The passes of the test plugin ----------------*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_PLUGIN_PLANTED_H
#define PASSFUZZ_TESTS_PLUGIN_PLANTED_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace planted {

using namespace mlir;

struct PassSpec {
  StringRef name, description;
  /// Failure makes the pass signal it.
  std::function<LogicalResult(Operation *root)> run;
};

/// Each fault here shows on almost any program that adds.
std::vector<PassSpec> blatantPasses();
/// Each fault here needs one pattern and one kind of input.
std::vector<PassSpec> subtlePasses();
std::vector<PassSpec> codegenPasses();
std::vector<PassSpec> pairPasses();
std::vector<PassSpec> slipPatternPasses();
std::vector<PassSpec> slipWalkPasses();
std::vector<PassSpec> oversightPatternPasses();
std::vector<PassSpec> oversightWalkPasses();
std::vector<PassSpec> mistakePatternPasses();
std::vector<PassSpec> mistakeWalkPasses();
std::vector<PassSpec> blindPatternPasses();
std::vector<PassSpec> blindWalkPasses();
/// Each fault here shows in no result, or on very few inputs.
std::vector<PassSpec> narrowPasses();
/// Faults on the LLVM dialect, and two sound passes on it.
std::vector<PassSpec> loweredPasses();
std::vector<PassSpec> soundPasses();

/// The region of a named linalg op follows from its name, and must not change.
inline bool isImplied(Operation *op) {
  Operation *parent = op->getParentOp();
  return isa_and_nonnull<linalg::LinalgOp>(parent) &&
         !isa<linalg::GenericOp>(parent);
}

/// A pass body that calls `rewrite` once on each op of its type, with the
/// rewriter just before that op.
template <typename OpT>
auto onEach(void (*rewrite)(RewriterBase &, OpT)) {
  return [rewrite](Operation *root) {
    SmallVector<OpT> ops;
    root->walk([&](OpT op) {
      if (!isImplied(op))
        ops.push_back(op);
    });
    IRRewriter rewriter(root->getContext());
    for (OpT op : ops) {
      rewriter.setInsertionPoint(op);
      rewrite(rewriter, op);
    }
    return success();
  };
}

/// A pattern that leaves the implied regions of linalg ops alone.
template <typename OpT>
struct Slip : OpRewritePattern<OpT> {
  using OpRewritePattern<OpT>::OpRewritePattern;

  LogicalResult matchAndRewrite(OpT op, PatternRewriter &rewriter) const final {
    return isImplied(op) ? failure() : simplify(op, rewriter);
  }

  virtual LogicalResult simplify(OpT op, PatternRewriter &rewriter) const = 0;
};

/// A pass body that applies its patterns greedily, and nothing else: MLIR's
/// folders have faults of their own.
template <typename... PatternTs>
LogicalResult applyPatterns(Operation *root) {
  RewritePatternSet patterns(root->getContext());
  patterns.add<PatternTs...>(root->getContext());
  return applyPatternsGreedily(
      root, std::move(patterns),
      GreedyRewriteConfig()
          .enableFolding(false)
          .enableConstantCSE(false)
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled));
}

/// Whether `op` has one of `names`.
inline bool isNamed(Operation *op, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, op->getName().getStringRef());
}

} // namespace planted

#endif // PASSFUZZ_TESTS_PLUGIN_PLANTED_H
