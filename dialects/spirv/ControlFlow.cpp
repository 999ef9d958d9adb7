//===- ControlFlow.cpp - Branches, regions and calls ----------------------===//

#include "dialects/common/Meanings.h"
#include "dialects/spirv/Families.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace passfuzz::dialects::spirv {

using namespace common;

static LogicalResult goTo(Interpreter &in, Operation *op, unsigned successor) {
  return in.branch(op->getSuccessor(successor),
                   cast<BranchOpInterface>(op)
                       .getSuccessorOperands(successor)
                       .getForwardedOperands());
}

static LogicalResult branchConditional(Interpreter &in, Operation *op) {
  FailureOr<int64_t> truth = in.concrete(op, in.scalar(op->getOperand(0)));
  return failed(truth) ? failure() : goTo(in, op, *truth ? 0 : 1);
}

/// The default is the first successor.
static LogicalResult choose(Interpreter &in, Operation *op) {
  FailureOr<int64_t> selector = in.concrete(op, in.scalar(op->getOperand(0)));
  if (failed(selector))
    return failure();
  if (auto literals = op->getAttrOfType<DenseIntElementsAttr>("literals"))
    for (auto [position, literal] : llvm::enumerate(literals))
      if (literal.getSExtValue() == *selector)
        return goTo(in, op, position + 1);
  return goTo(in, op, 0);
}

void addControlFlow(Registry &registry) {
  registry.define("spirv.Branch", [](Interpreter &in, Operation *op) {
    return goTo(in, op, 0);
  });
  registry.define("spirv.BranchConditional", branchConditional);
  registry.define("spirv.Switch", choose);
  registry.define("spirv.Unreachable", [](Interpreter &in, Operation *op) {
    return in.undefined(op, "it is reached");
  });
  for (StringRef name : {"spirv.mlir.loop", "spirv.mlir.selection"})
    registry.define(name, [](Interpreter &in, Operation *op) {
      return runForResults(in, op, op->getRegion(0));
    });
  registry.define("spirv.mlir.merge",
                  [](Interpreter &, Operation *) { return success(); });
  for (StringRef name : {"spirv.Return", "spirv.ReturnValue"})
    registry.define(name, [](Interpreter &in, Operation *op) {
      auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
      if (!function)
        return in.unsupported(op, "it returns from inside a region");
      // The specification asks for this; the verifier only in a spirv.func.
      return llvm::equal(op->getOperandTypes(), function.getResultTypes())
                 ? success()
                 : in.undefined(op, "its function returns another type");
    });
  registry.define("spirv.FunctionCall", callByName);
}

} // namespace passfuzz::dialects::spirv
