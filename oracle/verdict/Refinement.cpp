//===- Refinement.cpp - Interpreting a program after a pass ---------------===//

#include "oracle/verdict/Refinement.h"

#include "oracle/verdict/Compare.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "support/Source.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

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

static bool checksRanges(Operation *op) {
  return llvm::any_of(
      Registry::of(op->getContext()).all<RangeCheckingDialect>(),
      [&](const RangeCheckingDialect &dialect) {
        return dialect.name == op->getName().getDialectNamespace();
      });
}

Refinement checkRefinement(ModuleOp transformed, EntryPoint original,
                           const Trial &trial, const Limits &limits,
                           int64_t vscale) {
  EntryPoint entry = EntryPoint::find(transformed, original.getName())
                         .calledAs(original.getFunctionType());
  if (!entry || entry.isExternal() ||
      !llvm::equal(original.getArgumentTypes(), entry.getArgumentTypes(),
                   carriesSameValues) ||
      !llvm::equal(original.getResultTypes(), entry.getResultTypes(),
                   carriesSameValues))
    return {Refinement::Unknown,
            ("@" + original.getName() +
             " is no longer a function of its old signature")
                .str()};

  // Lowered programs take many more steps than the ops that they came from.
  RunOptions options{.limits = limits, .vscale = vscale, .isReference = false};
  options.limits.steps = std::min(std::max(Limits().steps, limits.steps),
                                  100'000 + 300 * trial.reference.steps);
  options.limits.elements = std::min(
      std::max(Limits().elements, limits.elements), 4 * limits.elements);
  options.limits.totalElements =
      std::min(std::max(Limits().totalElements, limits.totalElements),
               8 * limits.totalElements);
  for (auto [position, type] : llvm::enumerate(original.getArgumentTypes()))
    if (isa<TensorType>(type))
      options.scratchArguments.push_back(position);

  Run run = interpret(entry, trial.input, options);
  // A value that was open may have been free to be poison, as a shift by an
  // open amount is, or to leave its range, as a sum that overflows does.
  auto hasOpen = [](const Tensor &result) {
    return !result.type.isFloat() &&
           llvm::any_of(result.elements, std::mem_fn(&Scalar::isOpen));
  };
  if (run.fault &&
      (run.fault->kind == Fault::Poison ||
       (run.fault->kind == Fault::Undefined && checksRanges(run.fault->op))) &&
      llvm::any_of(trial.reference.results, hasOpen))
    run.fault->kind = Fault::Undecided;
  if (run.fault)
    return {run.fault->isUndefined() ? Refinement::Undefined
                                     : Refinement::Unknown,
            describeFault(*run.fault, /*withPlace=*/false),
            {},
            run.fault->kind == Fault::Undecided,
            run.fault->op->getName().getStringRef().str(),
            run.fault->kind == Fault::Race};
  regroupPrinted(run.results, trial.reference.results,
                 original.getFunctionType());
  bool differs =
      firstDifference(trial.reference.results, run.results).has_value();
  Refinement refinement{differs ? Refinement::Differs : Refinement::Holds, "",
                        std::move(run.results)};
  if (run.leak)
    refinement.leak = describeFault(*run.leak, /*withPlace=*/false);
  return refinement;
}

bool freesAll(ModuleOp module, const Refinement &run) {
  auto findFree = [](MemoryEffectOpInterface op) {
    return op.hasEffect<MemoryEffects::Free>() ? WalkResult::interrupt()
                                               : WalkResult::advance();
  };
  return run.status == Refinement::Holds && !run.leak &&
         module.walk(findFree).wasInterrupted();
}

bool forbidsLeaks(const Registry &registry, ArrayRef<PassCall> pipeline,
                  function_ref<bool()> freedAllBefore) {
  for (const PassCall &call : llvm::reverse(pipeline)) {
    const PassEntry *entry = findPass(registry, call.name);
    if (entry && entry->freesBuffers)
      return true;
    if (!entry || !entry->keepsFrees)
      return false;
  }
  return freedAllBefore();
}

bool dependsOnVscale(ModuleOp module) {
  ArrayRef<VscaleOp> readers =
      Registry::of(module.getContext()).all<VscaleOp>();
  auto isScalable = [](Type type) {
    if (auto shaped = dyn_cast<ShapedType>(type);
        shaped && !isa<VectorType>(type))
      type = shaped.getElementType();
    auto vector = dyn_cast<VectorType>(type);
    return vector && vector.isScalable();
  };
  return module
      .walk([&](Operation *op) {
        bool depends = llvm::any_of(op->getResultTypes(), isScalable) ||
                       llvm::any_of(readers, [&](const VscaleOp &reader) {
                         return reader.name == op->getName().getStringRef();
                       });
        if (auto function = dyn_cast<FunctionOpInterface>(op))
          depends |= llvm::any_of(function.getArgumentTypes(), isScalable);
        return depends ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace passfuzz
