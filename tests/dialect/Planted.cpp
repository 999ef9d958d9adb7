//===- Planted.cpp - Faults that the tests of fx do not show --------------===//

#include "Fx.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;
using namespace fx;

// Each rewrite is sound unless `isPlanted`. Its comment says what a program
// needs in order to show the fault.

/// A negative amount.
static LogicalResult mergeShifts(ShiftOp op, PatternRewriter &rewriter,
                                 bool isPlanted) {
  auto inner = op.getX().getDefiningOp<ShiftOp>();
  if (!inner || op.getAmount() < 0 || (inner.getAmount() < 0 && !isPlanted))
    return failure();
  int amount = inner.getAmount() + op.getAmount();
  if (amount >= int(op.getType().getIntOrFloatBitWidth()))
    return failure();
  rewriter.replaceOpWithNewOp<ShiftOp>(op, op.getType(), inner.getX(), amount,
                                       inner.getLogical());
  return success();
}

/// A unit attribute that no seed has.
static LogicalResult splitShift(ShiftOp op, PatternRewriter &rewriter,
                                bool isPlanted) {
  if (op.getAmount() > -2)
    return failure();
  bool logical = op.getLogical() && !isPlanted;
  Value x = op.getX();
  for (int count = op.getAmount(); count < 0; ++count)
    x = ShiftOp::create(rewriter, op.getLoc(), op.getType(), x, -1, logical);
  rewriter.replaceOp(op, x);
  return success();
}

/// An enum case that no seed has, on both ops.
static LogicalResult mergeSums(AddOp op, PatternRewriter &rewriter,
                               bool isPlanted) {
  auto inner = op.getX().getDefiningOp<AddOp>();
  auto second = op.getY().getDefiningOp<ConstOp>(),
       first = inner ? inner.getY().getDefiningOp<ConstOp>() : nullptr;
  if (!first || !second || inner.getOverflow() != op.getOverflow() ||
      (op.getOverflow() != Overflow::wrap && !isPlanted))
    return failure();
  APInt sum = cast<IntegerAttr>(first.getValue()).getValue() +
              cast<IntegerAttr>(second.getValue()).getValue();
  Value y = ConstOp::create(rewriter, op.getLoc(), op.getType(),
                            rewriter.getIntegerAttr(op.getType(), sum));
  rewriter.replaceOpWithNewOp<AddOp>(op, op.getType(), inner.getX(), y,
                                     op.getOverflow());
  return success();
}

/// Another element type.
static LogicalResult dropClamp(ClampOp op, PatternRewriter &rewriter,
                               bool isPlanted) {
  unsigned width = isPlanted ? 8 : op.getType().getIntOrFloatBitWidth();
  if (op.getLow() > llvm::minIntN(width) || op.getHigh() < llvm::maxIntN(width))
    return failure();
  rewriter.replaceOp(op, op.getX());
  return success();
}

/// A bound that equals a parameter of the dialect's own type.
static LogicalResult dropResidue(LiftOp op, PatternRewriter &rewriter,
                                 bool isPlanted) {
  auto reduce = op.getX().getDefiningOp<ReduceOp>();
  auto clamp = reduce ? reduce.getX().getDefiningOp<ClampOp>() : nullptr;
  if (!clamp || clamp.getLow() < 0 ||
      clamp.getHigh() - isPlanted >= reduce.getType().getModulus())
    return failure();
  rewriter.replaceOp(op, clamp);
  return success();
}

/// Another size.
static LogicalResult mergeRotations(RotateOp op, PatternRewriter &rewriter,
                                    bool isPlanted) {
  auto inner = op.getX().getDefiningOp<RotateOp>();
  if (!inner)
    return failure();
  int64_t size = isPlanted ? 4 : op.getType().getNumElements();
  rewriter.replaceOpWithNewOp<RotateOp>(
      op, op.getType(), inner.getX(),
      int32_t((int64_t(inner.getBy()) + op.getBy()) % size));
  return success();
}

/// A count of zero.
static LogicalResult inlineRepeat(RepeatOp op, PatternRewriter &rewriter,
                                  bool isPlanted) {
  if (op.getCount() > 1 || (op.getCount() == 0 && !isPlanted))
    return failure();
  Operation *yield = op.getBody().front().getTerminator();
  rewriter.inlineBlockBefore(&op.getBody().front(), op, op.getX());
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
  return success();
}

/// A second op in a region.
static LogicalResult repeatToShift(RepeatOp op, PatternRewriter &rewriter,
                                   bool isPlanted) {
  Block &body = op.getBody().front();
  auto shift = body.getTerminator()->getOperand(0).getDefiningOp<ShiftOp>();
  if (!shift || shift.getAmount() < 0 ||
      (shift.getX() != body.getArgument(0) && !isPlanted))
    return failure();
  int64_t amount = int64_t(shift.getAmount()) * op.getCount();
  if (amount >= op.getType().getIntOrFloatBitWidth())
    return failure();
  rewriter.replaceOpWithNewOp<ShiftOp>(op, op.getType(), op.getX(),
                                       int32_t(amount), false);
  return success();
}

/// A chain of ops that no seed has.
static LogicalResult clampFirst(ClampOp op, PatternRewriter &rewriter,
                                bool isPlanted) {
  auto sum = op.getX().getDefiningOp<AddOp>();
  if (!isPlanted || !sum || sum.getX().getDefiningOp<ClampOp>() == nullptr ||
      op.getLow() < 0)
    return failure();
  rewriter.replaceOp(op, sum);
  return success();
}

namespace {
template <typename OpT>
class Rewrite : public OpRewritePattern<OpT> {
public:
  using Function = LogicalResult (*)(OpT, PatternRewriter &, bool);

  Rewrite(MLIRContext *context, StringRef name, Function function,
          bool isPlanted)
      : OpRewritePattern<OpT>(context), function(function),
        isPlanted(isPlanted) {
    this->setDebugName(name);
  }
  LogicalResult matchAndRewrite(OpT op,
                                PatternRewriter &rewriter) const override {
    return function(op, rewriter, isPlanted);
  }

private:
  Function function;
  bool isPlanted;
};
} // namespace

/// Adds every rewrite, with a fault in the one that is called `planted`.
static void populate(RewritePatternSet &patterns, StringRef planted) {
  auto add = [&]<typename OpT>(
                 StringRef name,
                 LogicalResult (*function)(OpT, PatternRewriter &, bool)) {
    patterns.add<Rewrite<OpT>>(patterns.getContext(), name, function,
                               name == planted);
  };
  add("merge-shifts", mergeShifts);
  add("split-shift", splitShift);
  add("merge-sums", mergeSums);
  add("drop-clamp", dropClamp);
  add("drop-residue", dropResidue);
  add("merge-rotations", mergeRotations);
  add("inline-repeat", inlineRepeat);
  add("repeat-to-shift", repeatToShift);
  add("clamp-first", clampFirst);
}

static LogicalResult commute(AddOp op, PatternRewriter &rewriter) {
  if (!op.getX().getDefiningOp<ConstOp>() || op.getY().getDefiningOp<ConstOp>())
    return failure();
  rewriter.replaceOpWithNewOp<AddOp>(op, op.getType(), op.getY(), op.getX(),
                                     op.getOverflow());
  return success();
}

/// As the program starts, so that the example's opt tool needs no change.
[[gnu::constructor]] static void registerPlantedPasses() {
  for (StringRef name : {"merge-shifts", "split-shift", "merge-sums",
                         "drop-clamp", "drop-residue", "merge-rotations",
                         "inline-repeat", "repeat-to-shift", "clamp-first"})
    registerPatternPass(
        ("fx-planted-" + name).str(),
        [name](RewritePatternSet &patterns) { populate(patterns, name); });
  registerPatternPass("fx-sound-rewrite", [](RewritePatternSet &patterns) {
    populate(patterns, "");
  });
  registerPatternPass("fx-sound-commute", [](RewritePatternSet &patterns) {
    patterns.add(commute);
  });
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Fx", "0.1",
          [](DialectRegistry *registry) { registry->insert<FxDialect>(); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Fx", "0.1", fx::registerPasses};
}
