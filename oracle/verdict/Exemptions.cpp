//===- Exemptions.cpp - What a case was not held to -----------------------===//

#include "oracle/verdict/Exemptions.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz {

static bool isInexact(const Datum &datum) {
  auto hasSeveralValues = [](const Scalar &x) {
    return !x.isPoison() && !x.isExact();
  };
  return datum.isScalar()
             ? hasSeveralValues(datum.scalar())
             : datum.isTensor() &&
                   llvm::any_of(datum.tensor().elements, hasSeveralValues);
}

/// Whether `op` may only hand on what a buffer, a callee or its region gave.
static bool handsOn(Operation *op) {
  return isa<CallOpInterface>(op) ||
         (op->getNumOperands() == 0 &&
          !op->hasTrait<OpTrait::ConstantLike>()) ||
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
}

SmallVector<Exemption> findInexactOps(EntryPoint entry, const Trial &trial,
                                      RunOptions options) {
  SmallVector<Exemption> found;
  DenseSet<Operation *> yieldsInexact;
  auto note = [&](Interpreter &in, Operation *op) {
    auto isInexactValue = [&](Value value) { return isInexact(in.get(value)); };
    if (llvm::any_of(op->getOperands(), isInexactValue)) {
      if (op->hasTrait<OpTrait::IsTerminator>())
        yieldsInexact.insert(op->getParentOp());
      return success();
    }
    if (handsOn(op) || yieldsInexact.contains(op) ||
        llvm::none_of(op->getResults(), isInexactValue))
      return success();
    Exemption tolerance{Exemption::Tolerance, op->getName().getStringRef()};
    if (!llvm::is_contained(found, tolerance))
      found.push_back(tolerance);
    return success();
  };
  options.afterOp = note;
  interpret(entry, trial.input, options);
  return found;
}

Exemption exemptionOfRule(const Registry &registry, StringRef rule) {
  for (const PassPrecondition &condition : registry.all<PassPrecondition>())
    if (condition.rule == rule)
      return {Exemption::Precondition,
              condition.id.empty() ? condition.pass : condition.id};
  llvm_unreachable("each rule is that of a registered precondition");
}

} // namespace passfuzz
