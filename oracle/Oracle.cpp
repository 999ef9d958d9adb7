//===- Oracle.cpp - Judging a case, in this process -----------------------===//

#include "oracle/Oracle.h"

#include "oracle/Lowering.h"
#include "oracle/SearchedInputs.h"
#include "oracle/Trials.h"
#include "oracle/UserLowering.h"
#include "oracle/claims/ClaimCheck.h"
#include "oracle/jit/CompiledRuns.h"
#include "oracle/jit/SharedLibraries.h"
#include "oracle/jit/SourceRuns.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Exemptions.h"
#include "oracle/verdict/Narrowing.h"
#include "oracle/verdict/SetAside.h"
#include "oracle/verdict/Signatures.h"
#include "oracle/verdict/Verdicts.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/Targets.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Floats.h"
#include "passfuzz/semantics/IllFormed.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

namespace passfuzz {

Oracle::Oracle(const Toolchain &toolchain, Progress &progress,
               std::unique_ptr<Jit> jit)
    : toolchain(toolchain), progress(progress),
      ownContext(makeContext(toolchain.registry)),
      runner(toolchain, *ownContext, progress), ownJit(std::move(jit)) {}

std::optional<PassFailure> Oracle::lower(ModuleOp module, bool verify,
                                         Pipeline *trail) {
  std::optional<PassFailure> failure;
  (void)forEachLoweringPass(module, [&](const PassCall &call) {
    if (trail)
      trail->push_back(call);
    failure = runner.lower(call, module, verify);
    // Choosing the next pass is the first look at IR that may be broken.
    if (!verify)
      progress.enter(Phase::Verifier);
    return success(!failure);
  });
  progress.enter(Phase::Harness);
  return failure;
}

void Oracle::warmUp() {
  OwningModule empty = ModuleOp::create(UnknownLoc::get(&context()));
  for (const PassCall &call : allLoweringPasses(toolchain.registry))
    (void)runner.lower(call, *empty, /*verify=*/false);
}

namespace {

/// Runs one case and notes what happens. It leaves out the runs that can no
/// longer change the verdict, but decides nothing.
class CaseRunner {
public:
  CaseRunner(Oracle &oracle, const Case &testCase, const OracleOptions &options,
             const Shortcuts &shortcuts)
      : oracle(oracle), testCase(testCase), entry(testCase.entryPoint()),
        options(options), shortcuts(shortcuts),
        work(shortcuts.sharedWork ? *shortcuts.sharedWork : ownWork) {}

  Observations run() &&;

private:
  void interpretOriginal();
  LogicalResult lowerToStage();
  LogicalResult transform();
  void interpretTransformed();
  LogicalResult excuseRaces();
  void checkFunctions();
  std::string firstPassAfterWhich(function_ref<bool(ModuleOp)> shows);
  void runCompiled();
  void checkCasts(ArrayRef<FunctionType> casts);
  bool isJob(StatedJob::Kind job) const {
    return hasJob(oracle.toolchain.registry, testCase.setup.pipeline, job);
  }

  Oracle &oracle;
  const Case &testCase;
  EntryPoint entry;
  const OracleOptions &options;
  const Shortcuts &shortcuts;
  SharedWork ownWork, &work;
  ModuleOp staged;
  OwningModule transformed;
  Observations seen;
};

} // namespace

/// The values of vscale that a program with scalable vectors is judged on.
constexpr int64_t vscales[] = {1, 2, 4};

static bool hasLoops(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        return isa<LoopLikeOpInterface>(op) || op->getNumSuccessors() > 0
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Zeros and infinities stay as they are.
static void loosen(std::vector<Tensor> &results, int ulps) {
  for (Tensor &result : results)
    for (Scalar &element : result.elements)
      if (element.isFloat() && std::isnormal(element.asFloat()))
        element = floats::widen(element, [&](double end) {
          return ulps * floats::ulp(end, result.type);
        });
}

static bool isInexact(const InputRuns &input) {
  return llvm::any_of(input.trial.reference.results, [](const Tensor &result) {
    return !llvm::all_of(result.elements, std::mem_fn(&Scalar::isExact));
  });
}

void CaseRunner::interpretOriginal() {
  seen.noInputs =
      entry ? whyNoInputs(entry, options.limits) : "it has no function to run";
  if (seen.noInputs)
    return;
  seen.type = entry.getFunctionType();

  oracle.progress.enter(Phase::Interpreter);
  bool isScalable = dependsOnVscale(testCase.module.get());
  std::optional<Trial> faulty;
  for (int64_t vscale : ArrayRef(vscales).take_front(isScalable ? 3 : 1)) {
    ChosenTrials chosen =
        chooseTrials(testCase, options, vscale, shortcuts.firstTrials);
    seen.triedAllInputs = chosen.areAll && !isScalable;
    for (Trial &trial : chosen.trials) {
      seen.outsideSpec |= trial.reference.outsideSpec;
      const std::optional<Fault> &fault = trial.reference.fault;
      if (options.slack > 0) {
        loosen(trial.reference.results, options.slack);
        trial.reference.exemptions.push_back(
            {Exemption::Tolerance, "user-lowering"});
      }
      seen.triedAllInputs &= !fault || fault->isUndefined();
      if (fault && fault->kind == Fault::Undecided)
        for (const Exemption &exemption : trial.reference.exemptions)
          seen.exemptions.insert(exemption.id());
      if (!fault)
        seen.inputs.push_back({std::move(trial), isScalable
                                                     ? std::optional(vscale)
                                                     : std::nullopt});
      else if (!faulty || (fault->isUndefined() &&
                           !faulty->reference.fault->isUndefined()))
        faulty = std::move(trial);
    }
  }
  if (!seen.inputs.empty())
    dropInputsThatDoNotFit(testCase, options.limits, seen);
  if (auto inexact = llvm::find_if(seen.inputs, isInexact);
      inexact != seen.inputs.end())
    for (const Exemption &exemption : findInexactOps(
             entry, inexact->trial,
             referenceOptions(testCase, options, inexact->vscale.value_or(1))))
      seen.exemptions.insert(exemption.id());
  oracle.progress.enter(Phase::Harness);
  oracle.progress.defined = !seen.inputs.empty();
  if (!seen.inputs.empty() || seen.noInputs)
    return;
  if (!faulty) {
    seen.noInputs = "its input fits no vscale";
    return;
  }

  // The two compiled runs can still be compared with each other.
  Fault::Kind kind = faulty->reference.fault->kind;
  seen.faulty = std::move(faulty);
  seen.callsLibrary =
      kind == Fault::Unsupported && callsSharedLibrary(testCase.module.get());
  if (!llvm::all_of(entry.getResultTypes(), exchangedAs))
    return;
  // A graph that is too large for the interpreter still ends. Its steps set the
  // time that the compiled program may take.
  constexpr int64_t stepsOfLargeGraph = 45'000'000;
  if (kind == Fault::Limit && !options.needsReference &&
      seen.faulty->reference.steps >= options.limits.steps &&
      !hasLoops(testCase.module.get()))
    seen.inputs.push_back({{seen.faulty->input, {.steps = stepsOfLargeGraph}}});
  if (kind == Fault::Unsupported)
    for (Input &input : testCase.input
                            ? std::vector<Input>(1, *testCase.input)
                            : drawUncheckedInputs(entry, testCase.setup.seed))
      seen.inputs.push_back({{std::move(input)}});
}

LogicalResult CaseRunner::lowerToStage() {
  Pipeline passes;
  if (!work.staged)
    passes = passesToStage(*testCase.module, testCase.setup.stage);
  if (!passes.empty())
    work.staged = testCase.module.get().clone();
  for (const PassCall &call : passes) {
    bool verify = options.verifyLowering || &call == &passes.back();
    if ((seen.failure = oracle.passes().lower(call, *work.staged, verify))) {
      (void)work.staged.release();
      if (oracle.excusesLowering(options))
        seen.failure->kind = PassFailure::Foreign;
      return failure();
    }
  }
  staged = work.staged ? *work.staged : testCase.module.get();
  return success();
}

LogicalResult CaseRunner::transform() {
  transformed = staged.clone();
  seen.failure =
      shortcuts.transform
          ? shortcuts.transform(transformed)
          : oracle.passes().test(testCase.setup.pipeline, transformed);
  if (seen.failure) {
    if (!seen.failure->rule.empty())
      seen.exemptions.insert(
          exemptionOfRule(oracle.toolchain.registry, seen.failure->rule).id());
    seen.failureIsUnderTest = true;
    return failure();
  }
  llvm::hash_code result = structuralHash(*transformed);
  seen.passesRan = true;
  seen.changed = result != structuralHash(staged);
  work.lastResultIsNew =
      seen.changed && !llvm::is_contained(work.results, result);
  work.results.push_back(result);
  if (seen.changed && oracle.onChange)
    oracle.onChange(testCase, staged, *transformed);
  return success();
}

void CaseRunner::interpretTransformed() {
  if (!seen.inputs.front().vscale && dependsOnVscale(*transformed))
    for (const InputRuns &input : std::exchange(seen.inputs, {}))
      for (int64_t vscale : vscales)
        seen.inputs.push_back({input.trial, vscale});

  oracle.progress.enter(Phase::Interpreter);
  const Registry &registry = oracle.toolchain.registry;
  bool stageIsBroken = false;
  for (InputRuns &input : seen.inputs) {
    auto check = [&](ModuleOp module) {
      return checkRefinement(module, entry, input.trial, options.limits,
                             input.vscale.value_or(1));
    };
    input.transformed = check(*transformed);
    if ((input.transformed->dropsFree && !isJob(StatedJob::DropsFrees)) ||
        (input.transformed->leaksOwnBuffer &&
         forbidsLeaks(registry, testCase.setup.pipeline,
                      [&] { return freesAll(staged, check(staged)); })))
      input.transformed->rejectLeak();
    if (input.transformed->isBroken() && !stageIsBroken &&
        testCase.setup.stage != Stage::Source) {
      input.staged = check(staged);
      stageIsBroken = input.staged->isBroken();
    }
  }
  auto holds = [](const InputRuns &input) {
    return input.transformed->status == Refinement::Holds;
  };
  auto isBroken = [](const InputRuns &input) {
    return input.transformed->isBroken();
  };
  if (seen.changed && !testCase.input && options.slack == 0 &&
      holds(seen.inputs.front()) && llvm::none_of(seen.inputs, isBroken)) {
    size_t kept = seen.inputs.size();
    bool isWorth = !shortcuts.worthSearching || shortcuts.worthSearching();
    searchInputs(testCase, options, isWorth ? options.searchSteps : 0,
                 *transformed, seen);
    if (seen.inputs.size() > kept) {
      dropInputsThatDoNotFit(testCase, options.limits, seen);
      if (InputRuns &last = seen.inputs.back();
          isBroken(last) && testCase.setup.stage != Stage::Source)
        last.staged = checkRefinement(staged, entry, last.trial, options.limits,
                                      last.vscale.value_or(1));
    }
  }
  oracle.progress.enter(Phase::Harness);
}

/// Fails if a `ParallelizingPass` was given work that is not independent.
LogicalResult CaseRunner::excuseRaces() {
  auto racy = llvm::find_if(seen.inputs, [](const InputRuns &input) {
    return input.transformed && input.transformed->races;
  });
  if (racy == seen.inputs.end())
    return success();
  for (const auto &pass : oracle.toolchain.registry.all<ParallelizingPass>()) {
    if (!llvm::is_contained(llvm::map_range(testCase.setup.pipeline,
                                            std::mem_fn(&PassCall::name)),
                            pass.name))
      continue;
    seen.failure = {PassFailure::Declined, pass.name.str(),
                    "the program breaks its precondition that the work is "
                    "independent; " +
                        racy->transformed->reason};
    seen.exemptions.insert(
        Exemption{Exemption::Precondition, "independent-work"}.id());
    seen.failureIsUnderTest = true;
    return failure();
  }
  return success();
}

void CaseRunner::checkFunctions() {
  ArrayRef<PassCall> pipeline = testCase.setup.pipeline;
  std::optional<std::string> lost =
      findLostFunction(staged, *transformed, pipeline);
  if (!lost || pipeline.empty())
    return;
  seen.damage = {
      Symptom::LostFunction, firstPassAfterWhich([&](ModuleOp module) {
        return findLostFunction(staged, module, pipeline).has_value();
      }),
      *lost};
}

/// `casts` are the types of those that the passes have brought in.
void CaseRunner::checkCasts(ArrayRef<FunctionType> casts) {
  const Compilation &with = seen.compilations[With];
  auto stopsAtCast = [](const InputRuns &input) {
    return input.transformed &&
           input.transformed->faultyOp ==
               UnrealizedConversionCastOp::getOperationName();
  };
  // No later pass knows what to do with a cast between builtin types.
  const FunctionType *cast =
      with.hasOnlyCastsLeft ? casts.begin() : llvm::find_if(casts, isBuiltin);
  if (cast == casts.end() || with.obstacle.empty() ||
      !seen.compilations[Without].ran ||
      llvm::none_of(seen.inputs, stopsAtCast) ||
      testCase.setup.pipeline.empty() || isJob(StatedJob::LeavesCasts))
    return;
  seen.damage = {
      Symptom::UnresolvedCast, firstPassAfterWhich([&](ModuleOp module) {
        return llvm::is_contained(findNewCasts(staged, module), *cast);
      }),
      formatv("nothing resolves an unrealized_conversion_cast of the type {0}",
              Type(*cast))};
}

/// `shows` holds after the last pass under test.
std::string
CaseRunner::firstPassAfterWhich(function_ref<bool(ModuleOp)> shows) {
  ArrayRef<PassCall> pipeline = testCase.setup.pipeline;
  OwningModule module = staged.clone();
  if (!shortcuts.transform)
    for (const PassCall &call : pipeline.drop_back())
      if (oracle.passes().test(call, module) || shows(*module))
        return call.name;
  return pipeline.back().name;
}

void CaseRunner::runCompiled() {
  bool inDoubt = !seen.hasReference() ||
                 llvm::any_of(seen.inputs, [](const InputRuns &input) {
                   return input.transformed &&
                          input.transformed->status != Refinement::Holds;
                 });
  if (!inDoubt && (options.judgesPassesOnly ||
                   (shortcuts.worthCompiling &&
                    !shortcuts.worthCompiling(work.lastResultIsNew))))
    return;
  // A C compiler takes as long as a hundred other cases do, so a campaign,
  // which alone shares work, takes a sample.
  constexpr uint64_t casesPerTranslation = 8;
  if (!inDoubt && shortcuts.sharedWork &&
      testCase.setup.seed % casesPerTranslation != 0 &&
      findTranslation(*transformed))
    return;

  auto run = [&](Side side) {
    compileAndRun(oracle, testCase, options,
                  side == With ? std::move(transformed)
                               : OwningModule(staged.clone()),
                  side, seen);
  };
  auto isRight = [&](Side side) {
    return seen.compilations[side].ran &&
           llvm::none_of(seen.inputs, [&](const InputRuns &input) {
             return input.isWrong(side) || input.lowered[side];
           });
  };
  bool withComesFirst = (options.sparesBaseline || work.baselineIsRight) &&
                        seen.changed && !inDoubt;
  if (withComesFirst) {
    run(With);
    seen.compilations[Without].ran = work.baselineIsRight;
    if (seen.failure || isRight(With))
      return;
  }
  run(Without);
  // Passes may have fewer inputs, or looser results, than the next ones.
  work.baselineIsRight =
      isRight(Without) && seen.inputs.size() == shortcuts.firstTrials.size() &&
      roundingOf(oracle.toolchain.registry, testCase.setup.pipeline) ==
          Rounding::Kept;
  if (!seen.failure && seen.changed && !withComesFirst)
    run(With);
}

Observations CaseRunner::run() && {
  work.lastResultIsNew = false;
  interpretOriginal();
  if (options.requireDefined && !seen.hasReference())
    return std::move(seen);
  // A pass owes nothing to IR that the verifier should have refused.
  if (seen.noInputs && findIllFormed(testCase.module.get()))
    return std::move(seen);
  // The passes run even with no input, since they can still crash.
  if (failed(lowerToStage()) || failed(transform()) || seen.inputs.empty())
    return std::move(seen);
  if (seen.changed)
    checkFunctions();
  if (seen.damage)
    return std::move(seen);
  if (work.staged)
    dropInputsLostByStage(testCase.module.get(), staged, seen);
  // A pass that promises to free may break that by doing nothing.
  if (seen.hasReference() &&
      (seen.changed ||
       forbidsLeaks(oracle.toolchain.registry, testCase.setup.pipeline,
                    [] { return false; })))
    interpretTransformed();
  if (seen.runsOpaqueOps() && seen.changed)
    setOpaqueOpsAside(oracle.passes(), testCase.setup.pipeline, staged,
                      *transformed, seen);
  if (!shortcuts.transform)
    dropInputsThatBreakRules(testCase, staged, options.limits, seen);
  if (failed(excuseRaces()))
    return std::move(seen);
  auto isBroken = [](const InputRuns &input) {
    return input.transformed && input.transformed->isBroken();
  };
  if (oracle.excusesLowering(options) &&
      llvm::any_of(seen.inputs, [](const InputRuns &input) {
        return input.staged && input.staged->isBroken();
      })) {
    seen.failure = {PassFailure::Foreign, "the lowering to the stage",
                    "it is already wrong"};
    seen.inputs.clear();
    seen.noInputs = seen.failure->message;
    return std::move(seen);
  }
  if (options.onlyInterprets ||
      (options.trustsInterpreter && llvm::any_of(seen.inputs, isBroken)))
    return std::move(seen);
  SmallVector<FunctionType> casts;
  if (seen.inputs.front().transformed &&
      seen.inputs.front().transformed->status == Refinement::Unknown)
    casts = findNewCasts(staged, *transformed);
  runCompiled();
  if (oracle.excusesLowering(options))
    setLoweringAside(seen);
  checkCasts(casts);
  return std::move(seen);
}

Judgement Oracle::judge(const Case &testCase, const OracleOptions &options,
                        const Shortcuts &shortcuts) {
  if (!analysisOf(testCase.setup.pipeline).empty())
    return judgeClaims(*this, testCase, options, shortcuts);
  if (!testCase.setup.lowerings.empty())
    return judgeThroughLowering(*this, testCase, options, shortcuts);
  return decideVerdict(CaseRunner(*this, testCase, options, shortcuts).run(),
                       options);
}

} // namespace passfuzz
