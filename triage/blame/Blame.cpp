//===- Blame.cpp - Which pass, and which part of it, is at fault ----------===//

#include "triage/blame/Blame.h"

#include "mutators/Shrink.h"
#include "oracle/Lowering.h"
#include "oracle/sandbox/CrashGuard.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "support/Process.h"
#include "support/Wire.h"
#include "triage/blame/Rewrites.h"
#include "triage/blame/Trace.h"

#include <sys/resource.h>

namespace passfuzz {

/// Each step of a schedule counts as a pass.
static LogicalResult
runUnderTest(const PassCall &call, OwningModule &module,
             function_ref<LogicalResult(const PassCall &, bool)> run) {
  if (call.schedule.empty())
    return run(call, true);
  return Scheduling::find(module->getContext())
      ->forEachStep(call, module,
                    [&](const PassCall &step) { return run(step, true); });
}

void forEachPass(const Setup &setup, bool withPassesUnderTest,
                 OwningModule &module,
                 function_ref<LogicalResult(const PassCall &, bool)> run) {
  for (const PassCall &call : passesToStage(*module, setup.stage))
    if (failed(run(call, false)))
      return;
  if (withPassesUnderTest)
    for (const PassCall &call : setup.pipeline)
      if (failed(runUnderTest(call, module, run)))
        return;
  (void)forEachLoweringPass(
      *module, [&](const PassCall &call) { return run(call, false); });
}

LogicalResult applyPass(Oracle &oracle, const PassCall &call, bool underTest,
                        OwningModule &module) {
  if (underTest)
    return success(!oracle.passes().test(call, module));
  if (oracle.passes().lower(call, *module, /*verify=*/true))
    (void)module.release();
  return success(bool(module));
}

/// `results`, with each inexact element narrowed to what a plain run gives.
static std::vector<Tensor> nominalValues(std::vector<Tensor> results) {
  for (Tensor &result : results)
    for (Scalar &element : result.elements)
      if (!element.isExact() && !element.isPoison())
        element = Scalar::fromBits(element.toBits(result.type), result.type);
  return results;
}

static size_t countOpen(ArrayRef<Tensor> results) {
  size_t open = 0;
  for (const Tensor &result : results)
    open += llvm::count_if(result.elements, std::mem_fn(&Scalar::isOpen));
  return open;
}

/// The lowering of such ops is not to blame, but the pass that wrote them.
static bool gainsUncompiledOps(ModuleOp before, ModuleOp after) {
  return llvm::any_of(Registry::of(before.getContext()).all<UncompiledOps>(),
                      [&](const UncompiledOps &ops) {
                        return anyOp(after, ops.contains) &&
                               !anyOp(before, ops.contains);
                      });
}

/// Findings store this. So it rests on the `returned` values where it can, and
/// not on all else that a release observes.
static std::string outcomeOf(const Refinement &run, const Trial &trial,
                             size_t returned) {
  if (run.status != Refinement::Differs)
    return run.faultyOp;
  std::vector<Tensor> results = nominalValues(run.results);
  std::optional<Difference> first =
      firstDifference(trial.reference.results, run.results);
  if (first && first->result < returned && returned < results.size())
    results.resize(returned);
  std::string elements;
  for (const Tensor &result : results)
    for (const Scalar &element : result.elements)
      elements += element.str(result.type) + " ";
  return digest(elements);
}

namespace {

/// Makes the trace of a case, and looks into the pass that it points to.
class Tracer {
public:
  Tracer(Oracle &oracle, const Case &testCase, const Judgement &judgement,
         const Limits &limits);

  void runPasses(bool withPassesUnderTest);
  /// Has the JIT run the program after ever fewer of the passes under test.
  void compilePrefixes();
  Blame blame(Suspect suspect);

  Trace trace;

private:
  /// `passesRun` counts those under test.
  Refinement check(ModuleOp module, size_t passesRun) const;
  bool plainRunIsWrong(const Refinement &run) const {
    return run.status == Refinement::Holds &&
           firstDifference(trial.reference.results, nominalValues(run.results));
  }
  Rewrite findRewrite(Suspect suspect);

  Oracle &oracle;
  const Case &testCase;
  const Judgement &judgement;
  const Limits &limits;
  Trial trial;
  /// One for each sighting.
  Pipeline passes;
  /// The program before each of `passes`, and after the last.
  std::vector<OwningModule> programs;
  size_t passesUnderTest = 0;
  Refinement lastRun{Refinement::Unknown};
};

} // namespace

Tracer::Tracer(Oracle &oracle, const Case &testCase, const Judgement &judgement,
               const Limits &limits)
    : oracle(oracle), testCase(testCase), judgement(judgement), limits(limits),
      trial{judgement.input} {
  if (judgement.checked)
    trial.reference =
        interpret(testCase.entryPoint(), trial.input,
                  {.limits = limits,
                   .rounding = roundingOf(oracle.toolchain.registry,
                                          testCase.setup.pipeline),
                   .vscale = judgement.vscale.value_or(1)});
  trace.openAtSource = countOpen(trial.reference.results);
}

Refinement Tracer::check(ModuleOp module, size_t passesRun) const {
  if (!judgement.checked)
    return {Refinement::Unknown};
  Refinement run = checkRefinement(module, testCase.entryPoint(), trial, limits,
                                   judgement.vscale.value_or(1));
  // Where a later pass promises to free, a leak until then is no fault.
  ArrayRef<PassCall> pipeline = testCase.setup.pipeline;
  auto frees = [&](const PassCall &call) {
    const PassEntry *entry = findPass(oracle.toolchain.registry, call.name);
    return entry && entry->freesBuffers;
  };
  if (judgement.symptom == Symptom::Leak && passesRun > 0 &&
      llvm::none_of(pipeline.drop_front(std::min(pipeline.size(), passesRun)),
                    frees))
    run.rejectLeak();
  return run;
}

void Tracer::runPasses(bool withPassesUnderTest) {
  OwningModule module = testCase.module.get().clone();
  programs.emplace_back(module->clone());
  auto runAndLook = [&](const PassCall &call, bool underTest) {
    if (failed(applyPass(oracle, call, underTest, module)))
      return failure();
    passes.push_back(call);
    programs.emplace_back(module->clone());
    lastRun = check(*module, passesUnderTest += underTest);
    bool holds = lastRun.status == Refinement::Holds;
    trace.sightings.push_back(
        {.underTest = underTest,
         .run = holds                ? Sighting::Holds
                : lastRun.isBroken() ? Sighting::Broken
                : lastRun.undecided  ? Sighting::Undecided
                                     : Sighting::Unknown,
         .open = countOpen(lastRun.results),
         .plainRunIsWrong = plainRunIsWrong(lastRun),
         .hasUncompiledOps = gainsUncompiledOps(*programs.front(), *module)});
    return failure(lastRun.isBroken());
  };
  forEachPass(testCase.setup, withPassesUnderTest, module, runAndLook);
}

void Tracer::compilePrefixes() {
  Case shorter = testCase.clone();
  shorter.input = trial.input;
  Pipeline &prefix = shorter.setup.pipeline;
  for (prefix.pop_back(); !prefix.empty(); prefix.pop_back()) {
    Judgement found = oracle.judge(shorter, {.limits = limits});
    if (found.verdict == Verdict::Agree && found.with)
      break;
  }
  // The steps of a schedule have other names, and stay suspects.
  ArrayRef<PassCall> sound = prefix;
  for (auto [call, seen] : llvm::zip_equal(passes, trace.sightings))
    if (seen.underTest && !sound.empty() && call.name == sound.front().name) {
      seen.compiledIsRight = true;
      sound = sound.drop_front();
    }
}

Rewrite Tracer::findRewrite(Suspect suspect) {
  const PassCall &call = passes[suspect.pass];
  ModuleOp before = *programs[suspect.pass];
  bool underTest = trace.sightings[suspect.pass].underTest,
       blurs = suspect.ground == Suspect::Blurred;
  if (blurs ? underTest : suspect.ground != Suspect::Broke)
    return {};
  Refinement first = check(before, passesUnderTest);
  if (!blurs && first.isBroken())
    return {};
  // A rewrite that leaves the program undecided, or wrong within its tolerance,
  // is to blame, and not a later one that happens to decide it.
  bool watchesPlainRun = blurs || !plainRunIsWrong(first);
  auto isBroken = [&](ModuleOp module) {
    if (!verifyModule(module).ok())
      return false;
    Refinement run = check(module, passesUnderTest);
    return run.isBroken() || run.undecided ||
           (watchesPlainRun && plainRunIsWrong(run));
  };
  if (!underTest || !oracle.passes().outsideTool())
    return watchRewrites(before, isBroken, oracle.progress, [&] {
      (void)oracle.passes().lower(call, before, /*verify=*/false);
    });
  if (!call.schedule.empty())
    return {};
  return {bisectPatterns(oracle, call, before, [&](OwningModule module) {
    return isBroken(*module);
  })};
}

Blame Tracer::blame(Suspect suspect) {
  ModuleOp before = *programs[suspect.pass],
           after = *programs[suspect.pass + 1];
  Blame blame{
      .pass = passes[suspect.pass].name,
      .before = printModule(before),
      .after = printModule(after),
      .traits = traitsOf(before),
      // An undecided program may be right, and a later pass at fault.
      .isGuess = suspect.ground == Suspect::LostInLowering ||
                 (trace.sightings[suspect.pass].run == Sighting::Undecided &&
                  lastRun.isBroken()),
      .outcome =
          lastRun.isBroken()
              ? outcomeOf(lastRun, trial, testCase.entryPoint().getNumResults())
              : ""};
  if (trial.input.environment.aliases)
    blame.traits.insert(llvm::lower_bound(blame.traits, aliasingTrait),
                        aliasingTrait);
  if (lastRun.status == Refinement::Undefined)
    blame.undefinedOp = lastRun.faultyOp;
  bool wroteUncompiledOps =
      suspect.ground != Suspect::Broke && gainsUncompiledOps(before, after);
  // This rewrites `before`.
  Rewrite rewrite = findRewrite(suspect);
  blame.culprit = std::move(rewrite.culprit);
  blame.rule = std::move(rewrite.brokenRule);
  if (blame.culprit.isUnknown() && wroteUncompiledOps)
    blame.culprit = {Culprit::UncompiledOps};
  if (blame.culprit.isUnknown() && judgement.brokenPromise != Promise::None)
    blame.culprit = {Culprit::Promise, nameOf(judgement.brokenPromise).str()};
  return blame;
}

Blame blameWrongCode(Oracle &oracle, const Case &testCase,
                     const Judgement &judgement, const Limits &limits,
                     bool withPassesUnderTest) {
  Tracer tracer(oracle, testCase, judgement, limits);
  tracer.runPasses(withPassesUnderTest);
  std::optional<Suspect> suspect = findSuspect(tracer.trace);
  if (suspect && suspect->ground == Suspect::LostUnderTest) {
    tracer.compilePrefixes();
    suspect = findSuspect(tracer.trace);
  }
  if (suspect)
    return tracer.blame(*suspect);
  return {.pass = withPassesUnderTest ? testCase.setup.pipeline.back().name
                                      : "convert-to-llvm",
          .traits = traitsOf(testCase.module.get())};
}

static Culprit watchForRuleBreaker(Oracle &oracle, const Case &testCase,
                                   const Blame &blame) {
  auto breaksRule = [&](ModuleOp module) {
    absl::Status valid = verifyModule(module);
    return !valid.ok() && Culprit::ofComplaint(messageOf(valid)) == blame.rule;
  };
  Culprit culprit;
  OwningModule module = testCase.module.get().clone();
  forEachPass(testCase.setup, /*withPassesUnderTest=*/true, module,
              [&](const PassCall &call, bool underTest) {
                if (call.name != blame.pass)
                  return applyPass(oracle, call, underTest, module);
                OwningModule before = module->clone();
                if (succeeded(applyPass(oracle, call, underTest, module)))
                  return success();
                if (!underTest || !oracle.passes().outsideTool())
                  culprit =
                      watchRewrites(*before, breaksRule, oracle.progress, [&] {
                        (void)oracle.passes().lower(call, *before,
                                                    /*verify=*/false);
                      }).culprit;
                else if (call.schedule.empty())
                  culprit = bisectFailingPatterns(oracle, call, *before);
                (void)before.release();
                return failure();
              });
  return culprit;
}

Culprit findRuleBreaker(Oracle &oracle, const Case &testCase,
                        const Blame &blame) {
  if (blame.culprit.kind != Culprit::VerifierRule)
    return {};
  if (oracle.passes().outsideTool())
    return watchForRuleBreaker(oracle, testCase, blame);
  // A pass that leaves broken IR may harm the heap as well, and then die or
  // hang. Its next run must not cost the finding.
  Child child([&](int parent) {
    rlim_t seconds = 2 + countOps(testCase.module.get()) / 32;
    rlimit time{seconds, seconds};
    setrlimit(RLIMIT_CPU, &time);
    auto watch = [&] {
      (void)wire::send(
          parent, wire::encode(watchForRuleBreaker(oracle, testCase, blame)));
    };
    catchFatalSignal(watch, [] { return true; });
  });
  std::optional<std::string> reply = wire::receive(child.socket());
  oracle.progress.enter(Phase::Harness);
  return reply ? wire::decode<Culprit>(*reply) : Culprit();
}

} // namespace passfuzz
