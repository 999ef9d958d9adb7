//===- CompiledRuns.cpp - One side of a case, through the JIT -------------===//

#include "oracle/jit/CompiledRuns.h"

#include "oracle/Lowering.h"
#include "oracle/jit/Libraries.h"
#include "oracle/jit/SharedLibraries.h"
#include "oracle/jit/SourceRuns.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Signatures.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Floats.h"
#include "passfuzz/support/Guards.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace passfuzz {
namespace {

/// One per input; missing where the input was not run.
using Runs = std::vector<std::optional<Execution>>;

/// Runs a module in the LLVM dialect.
class SideRunner {
public:
  SideRunner(Oracle &oracle, const Case &testCase, const OracleOptions &options,
             ModuleOp module, Side side, bool isScalable,
             ArrayRef<LossyLowering> lossy, Observations &seen)
      : oracle(oracle), testCase(testCase), options(options), module(module),
        side(side), isScalable(isScalable), lossy(lossy), seen(seen) {}

  /// `isNew` says that the interpreter has not yet seen `module` as it is.
  void run(bool isNew);

private:
  absl::StatusOr<Runs> runAll(const CodegenOptions &codegen);
  Execution runOne(Jit::Function &function, const Trial &trial);
  bool isWrong(const Runs &runs, size_t input) const {
    return runs[input] && seen.inputs[input].rejects(*runs[input], side);
  }
  /// Whether the run shows that the program no longer ends.
  bool isEndless(const std::optional<Execution> &run) const {
    return (seen.hasReference() || side == With) && run && run->trap &&
           run->trap->kind == Trap::Timeout;
  }
  bool anyIsWrong(const Runs &runs) const {
    return llvm::any_of(llvm::seq(runs.size()),
                        [&](size_t input) { return isWrong(runs, input); });
  }
  void omit(Omission::Check check, const Runs &runs, size_t input);
  void dropHostFaults(Runs &runs, int optLevel);
  void tryOptimized(Runs &runs, int level);
  void interpretLowered(const Runs &runs);
  bool breaksNewClaim(const Input &input) const;
  void interpretAgainstBaseline(Runs &runs);
  void adoptAsReference(const Runs &runs);

  Oracle &oracle;
  const Case &testCase;
  const OracleOptions &options;
  ModuleOp module;
  Side side;
  bool isScalable;
  /// Those that `module` has been through.
  ArrayRef<LossyLowering> lossy;
  Observations &seen;
};

} // namespace

Execution SideRunner::runOne(Jit::Function &function, const Trial &trial) {
  int64_t elements = seen.hasReference() ? 1024 : options.limits.elements;
  for (const Tensor &result : trial.reference.results)
    elements += 2 * result.size();
  ExecutionLimits limits{
      options.runTime + absl::Microseconds(trial.reference.steps), elements};
  oracle.progress.enter(side == With ? Phase::RunWith : Phase::RunWithout);
  Execution run = function.run(trial.input, limits);
  // With no interpreter to ask, this at least catches reads of fresh memory.
  // A graph that is only too large for it is not worth a second run.
  if (!seen.hasReference() && side == Without && !run.trap &&
      seen.faulty->reference.fault->kind != Fault::Limit) {
    limits.fill = 0x3C;
    oracle.progress.enter(Phase::RunWithout);
    if (firstDifference(run.results, function.run(trial.input, limits).results))
      run.trap = Trap{Trap::ReadsFreshMemory};
  }
  oracle.progress.enter(Phase::Harness);
  if (seen.hasReference() && !run.trap)
    regroupPrinted(run.results, trial.reference.results, seen.type);
  return run;
}

absl::StatusOr<Runs> SideRunner::runAll(const CodegenOptions &codegen) {
  oracle.progress.enter(Phase::Codegen);
  auto function =
      oracle.jit().compile(module, testCase.entry, seen.type, codegen);
  oracle.progress.enter(Phase::Harness);
  if (!function.ok())
    return function.status();

  Runs runs;
  for (const InputRuns &input : seen.inputs) {
    const std::optional<Execution> &baseline = input.compiled[Without];
    bool hasAllowedValues =
        seen.hasReference() || side == Without || (baseline && !baseline->trap);
    bool suitsHost =
        !isScalable || !input.vscale || input.vscale == hostVscale();
    bool isLost = llvm::any_of(lossy, [&](const LossyLowering &lowering) {
      return input.isLostBy(lowering);
    });
    runs.push_back(hasAllowedValues && suitsHost && !isLost
                       ? std::optional(runOne(**function, input.trial))
                       : std::nullopt);
    // One such run settles the verdict, and each takes the whole time limit.
    if (isEndless(runs.back()))
      break;
  }
  runs.resize(seen.inputs.size());
  return runs;
}

void SideRunner::omit(Omission::Check check, const Runs &runs, size_t input) {
  if (llvm::none_of(seen.omissions, [&](const Omission &omission) {
        return omission.check == check;
      }))
    seen.omissions.push_back(
        {check, seen.inputs[input].explain(*runs[input], side, seen.type)});
}

/// Replaces each wrong run that only this host's CPU gives.
void SideRunner::dropHostFaults(Runs &runs, int optLevel) {
  auto restsOnJitAlone = [&](size_t input) {
    const std::optional<Refinement> &after = seen.inputs[input].transformed;
    // A second run that ends in time would say more of the load than the CPU.
    return isWrong(runs, input) && !isEndless(runs[input]) &&
           !(side == With && after && after->isBroken());
  };
  // The baseline CPU has no scalable vectors.
  if (isScalable || llvm::none_of(llvm::seq(runs.size()), restsOnJitAlone))
    return;
  absl::StatusOr<Runs> baseline =
      runAll({.forBaselineCpu = true, .optLevel = optLevel});
  for (size_t input = 0; baseline.ok() && input < runs.size(); ++input) {
    if (restsOnJitAlone(input) && (*baseline)[input] &&
        !isWrong(*baseline, input)) {
      omit(Omission::HostCpu, runs, input);
      runs[input] = std::move((*baseline)[input]);
    }
  }
}

/// Replaces `runs`, which are right, by optimized ones that a false claim in
/// the IR makes wrong. Any other wrong run may be the optimizer's own fault.
void SideRunner::tryOptimized(Runs &runs, int level) {
  absl::StatusOr<Runs> optimized = runAll({.optLevel = level});
  if (!optimized.ok())
    return;
  dropHostFaults(*optimized, level);
  if (!anyIsWrong(*optimized))
    return;

  // Each step drops one more kind, since several may carry the same claim.
  for (Promise promise :
       {Promise::IntegerFlags, Promise::AddressFlags, Promise::FloatFlags,
        Promise::Alignment, Promise::NoAlias}) {
    absl::StatusOr<Runs> cautious =
        runAll({.optLevel = level, .dropPromisesUpTo = promise});
    if (cautious.ok() && !anyIsWrong(*cautious)) {
      runs = std::move(*optimized);
      seen.compilations[side].optLevel = level;
      seen.compilations[side].brokenPromise = promise;
      return;
    }
  }
  omit(Omission::Optimized, *optimized,
       *llvm::find_if(llvm::seq(runs.size()), [&](size_t input) {
         return isWrong(*optimized, input);
       }));
}

void SideRunner::adoptAsReference(const Runs &runs) {
  // A library states no order for its sums, nor their precision.
  constexpr int ulpsOfLibrary = 64;
  bool floatsMayMove = roundingOf(oracle.toolchain.registry,
                                  testCase.setup.pipeline) != Rounding::Kept;
  for (auto [input, run] : llvm::zip_equal(seen.inputs, runs)) {
    if (!run || run->trap)
      continue;
    input.trial.reference.results = run->results;
    for (Tensor &result : input.trial.reference.results)
      for (Scalar &element : result.elements)
        if (element.isFloat() && floatsMayMove)
          element = element.opened();
        else if (element.isFloat() && seen.callsLibrary)
          element = floats::widen(element, [&](double end) {
            return ulpsOfLibrary * floats::ulp(end, result.type);
          });
    if (seen.callsLibrary)
      input.trial.reference.exemptions.push_back(
          {Exemption::Tolerance, "library-rounding"});
  }
}

/// Looks for false claims, which a compiled run at -O0 does not act on.
void SideRunner::interpretLowered(const Runs &runs) {
  // A lowered program takes many times the steps of its source.
  int64_t budget = std::min<int64_t>(options.limits.steps, 2'000'000);
  oracle.progress.enter(Phase::Interpreter);
  for (auto [input, run] : llvm::zip_equal(seen.inputs, runs)) {
    if (!run || budget < 4 * input.trial.reference.steps ||
        (side == With && input.transformed && input.transformed->isBroken()))
      continue;
    Refinement lowered =
        checkRefinement(module, testCase.entryPoint(), input.trial,
                        options.limits, input.vscale.value_or(1));
    if (lowered.status == Refinement::Undefined)
      input.lowered[side] = lowered;
    // Without the pass, all inputs count: they excuse the same ones with it.
    if (input.lowered[With] ||
        (lowered.status == Refinement::Unknown && !lowered.undecided))
      break;
    budget -= lowered.steps;
  }
  oracle.progress.enter(Phase::Harness);
}

/// Whether the run's fault is poison from an op whose like the program as
/// written lacks. Then the passes have not just kept a fault of that program.
bool SideRunner::breaksNewClaim(const Input &input) const {
  std::optional<Fault> fault =
      interpret(EntryPoint::find(module, testCase.entry).calledAs(seen.type),
                input, {.limits = options.limits, .isReference = false})
          .fault;
  return fault && fault->kind == Fault::Poison &&
         !anyOp(testCase.module.get(), [&](Operation *op) {
           return hashAlone(op) == hashAlone(fault->op);
         });
}

/// The baseline has called a library, so only this side can show which inputs
/// are defined. Leaves out the runs on the others.
void SideRunner::interpretAgainstBaseline(Runs &runs) {
  oracle.progress.enter(Phase::Interpreter);
  std::string fault;
  for (auto [input, run] : llvm::zip_equal(seen.inputs, runs)) {
    if (!run)
      continue;
    Trial trial = input.trial;
    trial.reference.steps = options.limits.steps / 100;
    input.transformed =
        checkRefinement(module, testCase.entryPoint(), trial, options.limits);
    if (input.transformed->status == Refinement::Undefined &&
        !breaksNewClaim(trial.input)) {
      run.reset();
      fault = input.transformed->reason;
    }
    if (!run || input.transformed->status == Refinement::Unknown)
      input.transformed.reset();
  }
  if (!fault.empty() &&
      llvm::none_of(runs, std::mem_fn(&std::optional<Execution>::has_value)))
    seen.compilations[With].obstacle =
        "after the pass it is undefined, as it may have been before: " + fault;
  oracle.progress.enter(Phase::Harness);
}

void SideRunner::run(bool isNew) {
  absl::StatusOr<Runs> runs = runAll({.verifies = options.verifyLowering});
  if (!runs.ok()) {
    seen.compilations[side].obstacle = messageOf(runs.status());
    return;
  }
  if (seen.callsLibrary && side == With)
    interpretAgainstBaseline(*runs);
  if (!seen.hasReference() && side == Without)
    adoptAsReference(*runs);
  else
    dropHostFaults(*runs, /*optLevel=*/0);
  // An optimizer may do anything to a program that is not known to be defined.
  if (seen.hasReference() && !anyIsWrong(*runs)) {
    if (isNew && options.interpretsLowered && !oracle.excusesLowering(options))
      interpretLowered(*runs);
    bool hasFalseClaim = llvm::any_of(seen.inputs, [&](const InputRuns &input) {
      return input.lowered[side] ||
             (side == With && input.transformed &&
              input.transformed->status == Refinement::Undefined);
    });
    if (int level = testCase.setup.jitOptLevel; level > 0 || hasFalseClaim)
      tryOptimized(*runs, level > 0 ? level : 3);
  }
  for (auto [input, run] : llvm::zip_equal(seen.inputs, *runs)) {
    seen.compilations[side].ran |= run.has_value();
    input.compiled[side] = std::move(run);
  }
  // Later inputs did not run on this side, so the other cannot be held to them.
  auto endless = llvm::find_if(seen.inputs, [&](const InputRuns &input) {
    return isEndless(input.compiled[side]);
  });
  if (endless != seen.inputs.end())
    seen.inputs.erase(std::next(endless), seen.inputs.end());
}

/// After a pass, the interpreter leaves open what only the bits in a machine
/// decide, such as those beside an i1 in its byte. That excuses no compiled
/// run.
static void closeOpenBits(Observations &seen) {
  for (InputRuns &input : seen.inputs)
    if (input.transformed && input.transformed->status == Refinement::Holds)
      for (auto [after, before] :
           llvm::zip(input.transformed->results, input.trial.reference.results))
        for (auto [element, allowed] :
             llvm::zip(after.elements, before.elements))
          if (element.isOpen())
            element = allowed;
}

/// The fewest guards of a loop that MLIR declares pure.
static std::optional<int> leastGuardsOfPureLoop(ModuleOp module) {
  std::optional<int> least;
  module.walk([&](LoopLikeOpInterface loop) {
    if (!isPure(loop))
      return;
    int guards = countGuards(loop);
    least = std::min(guards, least.value_or(guards));
  });
  return least;
}

/// A pure loop always ends, so a pass may run it where the program did not.
static bool hoistsPureLoop(ModuleOp before, ModuleOp after) {
  std::optional<int> old = leastGuardsOfPureLoop(before);
  return old && leastGuardsOfPureLoop(after).value_or(*old) < *old;
}

/// Whether `entry` has other elements in a tensor or a buffer than `type` has.
/// Once it is lowered, its descriptors no longer show that.
static bool changesElements(FunctionType type, EntryPoint entry) {
  auto differ = [](auto pair) {
    auto [from, to] = pair;
    return isa<TensorType, BaseMemRefType>(to) &&
           getElementTypeOrSelf(from) != getElementTypeOrSelf(to);
  };
  FunctionType now = entry.calledAs(type).getFunctionType();
  return !isRelated(type, now) &&
         (llvm::any_of(llvm::zip(type.getInputs(), now.getInputs()), differ) ||
          llvm::any_of(llvm::zip(type.getResults(), now.getResults()), differ));
}

void compileAndRun(Oracle &oracle, const Case &testCase,
                   const OracleOptions &options, OwningModule module, Side side,
                   Observations &seen) {
  auto stop = [&](const Twine &obstacle) {
    seen.compilations[side].obstacle = obstacle.str();
  };
  if (std::optional<StringRef> callee = findOutsideCall(testCase.module.get()))
    return stop("it calls @" + *callee + ", which has no body");
  if (seen.runsOpaqueOps())
    return stop("it has opaque ops, or a global without contents");
  for (const auto &ops : oracle.toolchain.registry.all<UncompiledOps>())
    if ((ops.evenIfNew || anyOp(testCase.module.get(), ops.contains)) &&
        anyOp(*module, ops.contains))
      return stop(ops.why);
  for (const auto &device : oracle.toolchain.registry.all<DeviceDialect>())
    if (oracle.context().getLoadedDialect(device.name) &&
        anyOp(*module, [&](Operation *op) {
          return op->getName().getDialectNamespace() == device.name;
        }))
      return stop("its " + device.name + " ops need a device");
  if (const SourceTranslation *translation = findTranslation(*module))
    return translateAndRun(oracle, testCase, options, std::move(module),
                           *translation, side, seen);
  for (Type type :
       llvm::concat<const Type>(seen.type.getInputs(), seen.type.getResults()))
    if (auto memRef = dyn_cast<MemRefType>(type);
        memRef && isa<VectorType>(memRef.getElementType()))
      return stop("no memref of vectors is passed to compiled code");
  if (EntryPoint entry = EntryPoint::find(*module, testCase.entry);
      entry && changesElements(seen.type, entry))
    return stop("@" + testCase.entry +
                " takes or gives other elements than before");
  bool isScalable = dependsOnVscale(*module);
  if (isScalable && llvm::none_of(seen.inputs, [](const InputRuns &input) {
        return hostVscale() && (!input.vscale || input.vscale == hostVscale());
      }))
    return stop("this host cannot run its scalable vectors");

  auto lossy = llvm::filter_to_vector(
      oracle.toolchain.registry.all<LossyLowering>(),
      [&](const LossyLowering &lowering) {
        return llvm::any_of(seen.inputs,
                            [&](const InputRuns &input) {
                              return input.isLostBy(lowering);
                            }) &&
               anyOp(*module, lowering.contains);
      });
  if (side == With && Contents(*module).has({"llvm"}))
    closeOpenBits(seen);
  bool mayTakeLong =
      side == With && hoistsPureLoop(testCase.module.get(), *module);
  Pipeline lowering;
  // The interpreter takes what the verifier checks on trust.
  bool verifies = options.verifyLowering || options.interpretsLowered;
  if (std::optional<PassFailure> failure =
          oracle.lower(*module, verifies, &lowering)) {
    (void)module.release();
    if (failure->kind != PassFailure::InvalidIR ||
        oracle.excusesLowering(options))
      return stop(failure->pass + ": " + failure->message);
    seen.failure = std::move(failure);
    return;
  }
  if (Operation *op = findUnlowered(*module)) {
    seen.compilations[side].hasOnlyCastsLeft =
        isa<UnrealizedConversionCastOp>(op);
    return stop(op->getName().getStringRef() + " has no lowering");
  }
  // A runtime that is misused may block, or spoil the heap of this process.
  auto isUnsafe = [&](const InputRuns &input) {
    return side == With && input.transformed &&
           input.transformed->status == Refinement::Undefined;
  };
  if ((!seen.hasReference() || llvm::any_of(seen.inputs, isUnsafe)) &&
      !runtimesOf(*module).empty())
    return stop("it is not known to be safe for its runtime library");
  SideRunner(oracle, testCase, options, *module, side, isScalable, lossy, seen)
      .run(!lowering.empty() ||
           (side == Without && testCase.setup.stage != Stage::Source));
  if (std::optional<Execution> &last = seen.inputs.back().compiled[side];
      mayTakeLong && last && last->trap && last->trap->kind == Trap::Timeout) {
    last.reset();
    stop("a loop that the pass has hoisted takes too long");
  }
}

} // namespace passfuzz
