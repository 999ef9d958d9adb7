//===- Sound.cpp - Passes that change the IR but not its meaning ----------===//

#include "Planted.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace planted {

static void commute(RewriterBase &, Operation *op) {
  if (isNamed(op, {"tosa.add", "tosa.bitwise_and", "tosa.bitwise_or",
                   "tosa.bitwise_xor", "tosa.logical_and", "tosa.logical_or",
                   "tosa.logical_xor", "tosa.equal", "arith.addi", "arith.muli",
                   "arith.andi", "arith.ori", "arith.xori", "arith.maxsi",
                   "arith.minsi", "arith.addf", "arith.mulf"}))
    op->setOperands({op->getOperand(1), op->getOperand(0)});
}

/// Adds zero to a computed integer, and reverses a computed tensor twice.
static void insertIdentity(RewriterBase &rewriter, Operation *op) {
  if (op->getNumResults() != 1 || op->hasTrait<OpTrait::ConstantLike>())
    return;
  Location loc = op->getLoc();
  Value value = op->getResult(0);
  rewriter.setInsertionPointAfter(op);
  if (value.getType().isSignlessInteger()) {
    Value zero =
        arith::ConstantIntOp::create(rewriter, loc, value.getType(), 0);
    auto sum = arith::AddIOp::create(rewriter, loc, value, zero);
    rewriter.replaceAllUsesExcept(value, sum, sum);
    return;
  }
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!isa_and_nonnull<tosa::TosaDialect>(op->getDialect()) || !type ||
      type.getRank() == 0 || !type.hasStaticShape() ||
      !type.getElementType().isSignlessIntOrFloat())
    return;
  auto once = tosa::ReverseOp::create(rewriter, loc, type, value, 0);
  auto twice = tosa::ReverseOp::create(rewriter, loc, type, once, 0);
  rewriter.replaceAllUsesExcept(value, twice, once);
}

std::vector<PassSpec> soundPasses() {
  return {{"planted-sound-commute", "Swaps the operands of commutative ops",
           onEach(commute)},
          {"planted-sound-identity", "Inserts x + 0 and double reverses",
           onEach(insertIdentity)}};
}

} // namespace planted
