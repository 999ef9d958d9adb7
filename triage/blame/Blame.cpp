//===- Blame.cpp - Which pass, and which part of it, is at fault ----------===//

#include "triage/blame/Blame.h"

#include "oracle/Lowering.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "triage/blame/PatternSearch.h"
#include "triage/blame/RewriteWatcher.h"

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

/// How many of the first passes under test are not to blame, because the
/// compiled program is still right on `input` after them.
static size_t countSoundPasses(Oracle &oracle, const Case &testCase,
                               const Input &input, const Limits &limits) {
  Case shorter = testCase.clone();
  shorter.input = input;
  for (shorter.setup.pipeline.pop_back(); !shorter.setup.pipeline.empty();
       shorter.setup.pipeline.pop_back()) {
    Judgement judgement = oracle.judge(shorter, {.limits = limits});
    if (judgement.verdict == Verdict::Agree && judgement.with)
      break;
  }
  return shorter.setup.pipeline.size();
}

Blame blameWrongCode(Oracle &oracle, const Case &testCase,
                     const Judgement &judgement, const Limits &limits) {
  bool isMiscompile = judgement.verdict == Verdict::Miscompile;
  const Registry &registry = oracle.toolchain.registry;
  EntryPoint entry = testCase.entryPoint();
  int64_t vscale = judgement.vscale.value_or(1);
  Trial trial{judgement.input};
  if (judgement.checked)
    trial.reference =
        interpret(entry, trial.input,
                  {.limits = limits,
                   .rounding = roundingOf(registry, testCase.setup.pipeline),
                   .vscale = vscale});
  Pipeline passesSoFar;
  auto check = [&](ModuleOp module) {
    if (!judgement.checked)
      return Refinement{Refinement::Unknown};
    Refinement refinement =
        checkRefinement(module, entry, trial, limits, vscale);
    // Where a later pass promises to free, a leak until then is no fault.
    if (judgement.symptom == Symptom::Leak && !passesSoFar.empty() &&
        llvm::none_of(ArrayRef(testCase.setup.pipeline)
                          .drop_front(std::min(testCase.setup.pipeline.size(),
                                               passesSoFar.size())),
                      [&](const PassCall &call) {
                        return findPass(registry, call.name) &&
                               findPass(registry, call.name)->freesBuffers;
                      }))
      refinement.rejectLeak();
    return refinement;
  };
  // A rewrite that leaves the program undecided is to blame, and not a later
  // one that happens to decide it.
  auto isBroken = [&](ModuleOp module) {
    if (!verifyModule(module).ok())
      return false;
    Refinement refinement = check(module);
    return refinement.isBroken() || refinement.undecided;
  };

  // Where the interpreter loses sight of the program for good, the fault lies
  // in that pass or a later one, and that pass is the best guess.
  struct Suspect {
    PassCall call;
    bool underTest;
    OwningModule before, after;
    /// It left open what was exact, or allows a wrong value beside right ones,
    /// which hid the fault until later.
    bool hidesFault = false;
    /// It only wrote ops that the lowering does not take. The interpreter does,
    /// so a later pass that it proves wrong is at fault by itself.
    bool onlyHidesFromJit = false;
  };
  std::optional<Suspect> suspect;
  bool proven = false;
  const size_t openAtSource = countOpen(trial.reference.results);
  // What the lowering to the stage has hidden, no pass under test hides.
  size_t openAtStage = openAtSource;
  bool undecidedAtStage = false;
  auto hidesWrongValue = [&](const Refinement &refinement) {
    return refinement.status == Refinement::Holds &&
           firstDifference(trial.reference.results,
                           nominalValues(refinement.results));
  };
  OwningModule module = testCase.module.get().clone();
  forEachPass(testCase.setup, isMiscompile, module,
              [&](const PassCall &call, bool underTest) {
                OwningModule before = module->clone();
                if (failed(applyPass(oracle, call, underTest, module)))
                  return failure();
                if (underTest)
                  passesSoFar.push_back(call);
                Refinement refinement = check(*module);
                proven = refinement.isBroken();
                bool holds = refinement.status == Refinement::Holds;
                size_t open = countOpen(refinement.results);
                if (passesSoFar.empty()) {
                  openAtStage = std::max(openAtStage, open);
                  undecidedAtStage = refinement.undecided;
                }
                bool opens = holds && open > openAtStage,
                     uncompiled = holds && gainsUncompiledOps(
                                               testCase.module.get(), *module),
                     blurred = uncompiled || (holds && open > openAtSource);
                bool hidesFault =
                    underTest ? opens || uncompiled ||
                                    (refinement.undecided && !undecidedAtStage)
                              : hidesWrongValue(refinement);
                if (holds && !hidesFault) {
                  if (!blurred)
                    suspect.reset();
                } else if (!suspect || (proven && suspect->onlyHidesFromJit) ||
                           (!suspect->hidesFault &&
                            (proven || hidesFault ||
                             (underTest && !suspect->underTest)))) {
                  suspect = {call,
                             underTest,
                             std::move(before),
                             module->clone(),
                             hidesFault,
                             underTest && uncompiled && !opens};
                }
                return failure(proven);
              });
  if (!suspect)
    return {.pass = isMiscompile ? testCase.setup.pipeline.back().name
                                 : "convert-to-llvm",
            .traits = traitsOf(testCase.module.get())};

  if (!proven && suspect->underTest && !suspect->hidesFault) {
    size_t sound = countSoundPasses(oracle, testCase, judgement.input, limits);
    ArrayRef<PassCall> pipeline = testCase.setup.pipeline;
    if (std::ranges::count(pipeline.take_front(sound), suspect->call.name,
                           &PassCall::name))
      return {.pass = pipeline[sound].name,
              .traits = traitsOf(testCase.module.get())};
  }

  Blame blame{suspect->call.name,
              {},
              {},
              printModule(*suspect->before),
              printModule(*suspect->after),
              traitsOf(*suspect->before),
              !proven && !suspect->hidesFault && !suspect->underTest};
  auto runSuspect = [&] {
    (void)oracle.passes().lower(suspect->call, *suspect->before,
                                /*verify=*/false);
  };
  if (proven && !suspect->hidesFault && !check(*suspect->before).isBroken() &&
      (!suspect->underTest || oracle.toolchain.optTool.empty()))
    blame.culprit = findCulprit(*suspect->before, isBroken, runSuspect);
  else if (suspect->hidesFault && !suspect->underTest)
    blame.culprit = findCulprit(
        *suspect->before,
        [&](ModuleOp module) {
          return isBroken(module) ||
                 (verifyModule(module).ok() && hidesWrongValue(check(module)));
        },
        runSuspect);
  else if (proven && suspect->underTest && oracle.passes().outsideTool() &&
           suspect->call.schedule.empty())
    blame.culprit =
        searchPatterns(oracle, suspect->call, *suspect->before,
                       [&](OwningModule module) { return isBroken(*module); });
  else if (!proven && gainsUncompiledOps(*suspect->before, *suspect->after))
    blame.culprit = {Culprit::UncompiledOps};
  if (judgement.brokenPromise != Promise::None && blame.culprit.isUnknown())
    blame.culprit = {Culprit::Promise, nameOf(judgement.brokenPromise).str()};
  return blame;
}

Culprit findRuleBreaker(Oracle &oracle, const Case &testCase,
                        const Blame &blame) {
  // Looking at IR with a dangling use may be the end of this process.
  if (blame.rule.kind != Culprit::VerifierRule)
    return {};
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
                  culprit = findCulprit(*before, breaksRule, [&] {
                    (void)oracle.passes().lower(call, *before,
                                                /*verify=*/false);
                  });
                else if (call.schedule.empty())
                  culprit = searchFailingPattern(oracle, call, *before);
                (void)before.release();
                return failure();
              });
  return culprit;
}

} // namespace passfuzz
