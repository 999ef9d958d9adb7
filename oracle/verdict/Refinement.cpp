//===- Refinement.cpp - Interpreting a program after a pass ---------------===//

#include "oracle/verdict/Refinement.h"

#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Effects.h"
#include "oracle/verdict/Signatures.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Frozen.h"
#include "passfuzz/semantics/Opaque.h"
#include "passfuzz/semantics/OpenPoison.h"
#include "support/Source.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace passfuzz {

std::string describeFault(const Fault &fault, bool withPlace) {
  std::string place = withPlace ? fileAndLine(fault.op->getLoc()) : "";
  return formatv("{0}{1}{2}: {3}", fault.op->getName(),
                 place.empty() ? "" : " at ", place, fault.message);
}

static bool checksRanges(Operation *op) {
  return llvm::any_of(
      Registry::of(op->getContext()).all<RangeCheckingDialect>(),
      [&](const RangeCheckingDialect &dialect) {
        return dialect.name == op->getName().getDialectNamespace();
      });
}

static bool tolerates(const Run &run, StringRef id) {
  return llvm::is_contained(run.exemptions,
                            Exemption{Exemption::Tolerance, id});
}

/// Whether poison may take the place of `allowed`, an element of `reference`.
/// An open integer may have been free to be poison, as a shift by an open
/// amount is.
static bool mayBePoison(const Scalar &allowed, const Run &reference) {
  if (allowed.isOpen() &&
      (!allowed.isFloat() || tolerates(reference, unwrittenResult)))
    return true;
  return !allowed.isExact() && tolerates(reference, openMayBePoison);
}

/// The results of `trial`, with an exact value for each open integer that is
/// frozen: it may be any value, but not poison.
static std::vector<Tensor> closeFrozen(EntryPoint entry, const Trial &trial,
                                       const Limits &limits, int64_t vscale) {
  auto check = [&](Interpreter &in, Operation *op) -> LogicalResult {
    if (op->hasTrait<OpTrait::ReturnLike>())
      return success();
    for (const FrozenResults &rule :
         Registry::of(op->getContext()).all<FrozenResults>())
      if (rule.holds(in, op))
        return success();
    return in.unsupported(op, "its result may be poison");
  };
  Run run = interpret(entry, trial.input,
                      {.limits = limits, .vscale = vscale, .afterOp = check});
  std::vector<Tensor> results = trial.reference.results;
  if (run.fault || tolerates(run, unwrittenResult) ||
      tolerates(run, "freed-argument"))
    return results;
  for (auto [result, frozen] : llvm::zip(results, run.results))
    for (auto [element, other] : llvm::zip(result.elements, frozen.elements))
      if (!result.type.isFloat() && element.isOpen() && other.isOpen())
        element = Scalar::integer(element.asInt());
  return results;
}

/// Opens the poison in the results of `run` that `allowed`, which stand for
/// those of `reference`, leave room for, and makes any other its fault.
static void settlePoison(Run &run, const Run &reference,
                         ArrayRef<Tensor> allowed) {
  for (auto [number, result] : llvm::enumerate(run.results))
    for (auto [position, element] : llvm::enumerate(result.elements)) {
      if (!element.isPoison())
        continue;
      if (number < allowed.size() && allowed[number].shape == result.shape &&
          mayBePoison(allowed[number].elements[position], reference))
        element = Scalar::fromBits(0, result.type).opened();
      else if (!run.fault || !run.fault->isUndefined())
        run.fault = run.poison.at(element.poisonNote());
    }
}

/// Whether `op` may have a part in a result of `entry` that holds an open
/// integer in `allowed`.
static bool feedsOpenInteger(Operation *op, EntryPoint entry,
                             ArrayRef<Tensor> allowed) {
  auto hasOpen = [](const Tensor &result) {
    return !result.type.isFloat() &&
           llvm::any_of(result.elements, std::mem_fn(&Scalar::isOpen));
  };
  if (llvm::none_of(allowed, hasOpen))
    return false;
  llvm::SetVector<Operation *> slice;
  slice.insert(op);
  for (size_t next = 0; next < slice.size(); ++next) {
    // Memory, control flow and calls may take a value anywhere.
    if (slice[next]->getNumResults() == 0 || !isMemoryEffectFree(slice[next]))
      return true;
    for (OpOperand &use : slice[next]->getUses()) {
      Operation *user = use.getOwner();
      if (!user->hasTrait<OpTrait::ReturnLike>() ||
          user->getParentOp() != entry || entry.getConvention())
        slice.insert(user);
      else if (hasOpen(allowed[use.getOperandNumber()]))
        return true;
    }
  }
  return false;
}

/// Sets before and after a pass need only overlap, so a formula that loses
/// every digit would hide in its own wide set. Where its plain value is far
/// outside the tolerance of the original, that value alone counts.
static void narrowLostDigits(std::vector<Tensor> &results,
                             ArrayRef<Tensor> allowed) {
  constexpr double mostWidths = 256;
  for (auto [result, reference] : llvm::zip(results, allowed))
    if (result.type.isFloat())
      for (auto [now, before] :
           llvm::zip(result.elements, reference.elements)) {
        double margin = mostWidths * (before.high() - before.low());
        if (margin > 0 && !now.isOpen() &&
            (now.asFloat() < before.low() - margin ||
             now.asFloat() > before.high() + margin))
          now = Scalar::real(now.asFloat());
      }
}

static Refinement refinementOfFault(const Run &run) {
  const Fault &fault = *run.fault;
  Refinement refinement{.status = fault.isUndefined() ? Refinement::Undefined
                                                      : Refinement::Unknown,
                        .reason = describeFault(fault, /*withPlace=*/false),
                        .undecided = fault.kind == Fault::Undecided,
                        .faultyOp = fault.op->getName().getStringRef().str(),
                        .dispute = fault.dispute,
                        .races = fault.kind == Fault::Race,
                        .steps = run.steps};
  for (const Exemption &exemption : run.exemptions)
    if (refinement.undecided && exemption.kind == Exemption::Undecided)
      refinement.exemption = exemption;
  return refinement;
}

Refinement checkRefinement(ModuleOp transformed, EntryPoint original,
                           const Trial &trial, const Limits &limits,
                           int64_t vscale,
                           decltype(RunOptions::afterOp) afterOp) {
  FunctionType type = original.getFunctionType();
  EntryPoint entry =
      EntryPoint::find(transformed, original.getName()).calledAs(type);
  if (!entry || entry.isExternal() || !isRelated(type, entry.getFunctionType()))
    return {Refinement::Unknown,
            ("@" + original.getName() +
             " is no longer a function of its old signature")
                .str()};
  const Run &reference = trial.reference;
  auto module = original->getParentOfType<ModuleOp>();
  if (trial.input.environment.runsOpaqueOps)
    if (Operation *op = findNewOpaqueOp(module, transformed))
      return {Refinement::Unknown,
              eventNameOf(op) +
                  " is new or has other types, and nothing says what it does"};

  // Lowered programs take many more steps than the ops that they came from.
  RunOptions options{.limits = limits,
                     .vscale = vscale,
                     .isReference = false,
                     .afterOp = afterOp,
                     .keepsPoison = true,
                     .argumentAlignments = reference.argumentAlignments};
  options.limits.steps = std::min(std::max(Limits().steps, limits.steps),
                                  100'000 + 300 * trial.reference.steps);
  options.limits.elements = std::min(
      std::max(Limits().elements, limits.elements), 4 * limits.elements);
  options.limits.totalElements =
      std::min(std::max(Limits().totalElements, limits.totalElements),
               8 * limits.totalElements);
  for (auto [position, argument] : llvm::enumerate(type.getInputs()))
    if (isa<TensorType>(argument))
      options.scratchArguments.push_back(position);

  Run run =
      type == entry.getFunctionType()
          ? interpret(entry, trial.input, options)
          : interpret(entry,
                      adaptInput(trial.input, type, entry.getFunctionType()),
                      options);
  // An open value may have been free to be poison, or to leave its range, as a
  // sum that overflows does.
  if (run.fault &&
      (run.fault->kind == Fault::Poison ||
       (run.fault->kind == Fault::Undefined && checksRanges(run.fault->op))) &&
      feedsOpenInteger(run.fault->op, entry,
                       closeFrozen(original, trial, limits, vscale))) {
    run.fault->kind = Fault::Undecided;
    run.exemptions.push_back({Exemption::Undecided, openMayBePoison});
  }
  if (run.fault && run.fault->kind == Fault::Race &&
      tolerates(reference, conflictingWrites)) {
    run.fault->kind = Fault::Undecided;
    run.exemptions.push_back({Exemption::Undecided, conflictingWrites});
  }
  if (!run.fault) {
    adaptResults(run.results, reference.results, type, entry.getFunctionType());
    regroupPrinted(run.results, reference.results, type);
    if (!run.poison.empty())
      settlePoison(run, reference,
                   closeFrozen(original, trial, limits, vscale));
  }
  if (run.fault)
    return refinementOfFault(run);
  narrowLostDigits(run.results, reference.results);

  Refinement refinement{.status = Refinement::Holds, .steps = run.steps};
  std::optional<std::string> event = compareEvents(reference, run),
                             global = compareGlobals(reference, module, run,
                                                     transformed);
  if (firstDifference(reference.results, run.results)) {
    refinement.status = Refinement::Differs;
  } else if (event || global) {
    refinement.status = Refinement::HasOtherEffects;
    refinement.reason = global ? *global : *event;
    refinement.onlyReorders = !global && haveSameEvents(reference, run);
  }
  refinement.leaksOwnBuffer = run.leak.has_value();
  if (const Allocation *buffer = findDroppedFree(reference, run)) {
    refinement.dropsFree = true;
    run.leak = Fault{Fault::Lifetime, buffer->origin,
                     buffer->isArgument ? "an argument is no longer freed"
                                        : "its buffer is never freed"};
  }
  if (run.leak)
    refinement.leak = describeFault(*run.leak, /*withPlace=*/false);
  refinement.results = std::move(run.results);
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
