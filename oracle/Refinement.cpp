//===- Refinement.cpp - Interpreting a program after a pass ---------------===//

#include "oracle/Refinement.h"

#include "oracle/Compare.h"
#include "support/Source.h"

namespace passfuzz {

std::string describeFault(const Fault &fault, bool withPlace) {
  std::string place = withPlace ? fileAndLine(fault.op->getLoc()) : "";
  return formatv("{0}{1}{2}: {3}", fault.op->getName(),
                 place.empty() ? "" : " at ", place, fault.message);
}

/// Whether values of `before` can be passed as `after`, as tensors can as
/// memrefs.
static bool carriesSameValues(Type before, Type after) {
  return ScalarType::of(before) == ScalarType::of(after) &&
         isa<ShapedType>(before) == isa<ShapedType>(after) &&
         (!isa<BaseMemRefType>(before) || isa<BaseMemRefType>(after));
}

Refinement checkRefinement(ModuleOp transformed, func::FuncOp original,
                           const Trial &trial, const Limits &limits) {
  auto entry =
      transformed.lookupSymbol<func::FuncOp>(original.getSymNameAttr());
  if (!entry || entry.isExternal() ||
      !llvm::equal(original.getArgumentTypes(), entry.getArgumentTypes(),
                   carriesSameValues) ||
      !llvm::equal(original.getResultTypes(), entry.getResultTypes(),
                   carriesSameValues))
    return {Refinement::Unknown,
            ("@" + original.getName() +
             " is no longer a func.func of its old signature")
                .str()};

  // Lowered programs take many more steps than the ops that they came from.
  RunOptions options{limits};
  options.limits.steps =
      std::min(Limits().steps, 100'000 + 300 * trial.reference.steps);
  options.limits.elements = std::min(Limits().elements, 4 * limits.elements);
  options.limits.totalElements =
      std::min(Limits().totalElements, 8 * limits.totalElements);
  for (auto [position, type] : llvm::enumerate(original.getArgumentTypes()))
    if (isa<TensorType>(type))
      options.scratchArguments.push_back(position);

  Run run = interpret(entry, trial.input, options);
  // A value that was open may have been free to be poison, as a shift by an
  // open amount is, or to break a rule of TOSA, as a sum that overflows does.
  auto hasOpen = [](const Tensor &result) {
    return !result.type.isFloat() &&
           llvm::any_of(result.elements, std::mem_fn(&Scalar::isOpen));
  };
  if (run.fault &&
      (run.fault->kind == Fault::Poison ||
       (run.fault->kind == Fault::Undefined &&
        run.fault->op->getName().getDialectNamespace() == "tosa")) &&
      llvm::any_of(trial.reference.results, hasOpen))
    run.fault->kind = Fault::Undecided;
  if (run.fault)
    return {run.fault->isUndefined() ? Refinement::Undefined
                                     : Refinement::Unknown,
            describeFault(*run.fault, /*withPlace=*/false),
            {},
            run.fault->kind == Fault::Undecided};
  regroupPrinted(run.results, trial.reference.results,
                 original.getFunctionType());
  bool differs =
      firstDifference(trial.reference.results, run.results).has_value();
  return {differs ? Refinement::Differs : Refinement::Holds, "",
          std::move(run.results)};
}

} // namespace passfuzz
