//===- Func.cpp - Calls and branches: func and cf -------------------------===//

#include "dialects/common/Core.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace passfuzz;
using namespace passfuzz::core;

// The functions of MLIR's runner libraries that print.
constexpr StringRef valuePrinters[] = {
    "printMemrefI8",  "printMemrefI16", "printMemrefI32",  "printMemrefI64",
    "printMemrefInd", "printMemrefF16", "printMemrefBF16", "printMemrefF32",
    "printMemrefF64", "printI64",       "printU64",        "printF32",
    "printF64"};
constexpr StringRef punctuationPrinters[] = {"printNewline", "printOpen",
                                             "printClose", "printComma"};

static LogicalResult callExternal(Interpreter &in, func::CallOp op) {
  StringRef name = op.getCallee();
  if (op.getNumResults() == 0) {
    if (op.getNumOperands() == 1 && llvm::is_contained(valuePrinters, name))
      return in.print(op, in.get(op.getOperand(0)), op.getOperand(0).getType());
    if (llvm::is_contained(punctuationPrinters, name))
      return success();
  }
  return in.unsupported(op, "@" + name + " has no body");
}

static LogicalResult call(Interpreter &in, func::CallOp op) {
  auto callee =
      dyn_cast_or_null<func::FuncOp>(in.lookUp(op, op.getCalleeAttr()));
  if (!callee || callee.isExternal())
    return callExternal(in, op);
  FailureOr<Data> results = in.call(callee, in.get(op.getOperands()));
  return failed(results) ? failure() : in.set(op.getResults(), *results);
}

static LogicalResult branchIf(Interpreter &in, cf::CondBranchOp op) {
  FailureOr<int64_t> taken = in.concrete(op, in.scalar(op.getCondition()));
  if (failed(taken))
    return failure();
  return *taken ? in.branch(op.getTrueDest(), op.getTrueDestOperands())
                : in.branch(op.getFalseDest(), op.getFalseDestOperands());
}

static LogicalResult branchOnCase(Interpreter &in, cf::SwitchOp op) {
  FailureOr<int64_t> flag = in.concrete(op, in.scalar(op.getFlag()));
  if (failed(flag))
    return failure();
  if (DenseIntElementsAttr cases = op.getCaseValuesAttr())
    for (auto [i, value] : llvm::enumerate(cases.getValues<APInt>()))
      if (value.getSExtValue() == *flag)
        return in.branch(op.getCaseDestinations()[i], op.getCaseOperands(i));
  return in.branch(op.getDefaultDestination(), op.getDefaultOperands());
}

static LogicalResult checkAssertion(Interpreter &in, cf::AssertOp op) {
  FailureOr<int64_t> holds = in.concrete(op, in.scalar(op.getArg()));
  if (failed(holds))
    return failure();
  return *holds ? success()
                : in.undefined(op, "assertion failed: " + op.getMsg());
}

void core::addFuncOps(Registry &registry) {
  registry.defineYields<func::ReturnOp>();
  registry.define<func::CallOp>(call);
  registry.define<cf::BranchOp>([](Interpreter &in, cf::BranchOp op) {
    return in.branch(op.getDest(), op.getDestOperands());
  });
  registry.define<cf::CondBranchOp>(branchIf);
  registry.define<cf::SwitchOp>(branchOnCase);
  registry.define<cf::AssertOp>(checkAssertion);
}
