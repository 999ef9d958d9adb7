//===- Blame.cpp - Which pass, and which part of it, is at fault ----------===//

#include "triage/Blame.h"

#include "oracle/Compare.h"
#include "oracle/Lowering.h"
#include "oracle/Refinement.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/Schedule.h"
#include "support/Context.h"
#include "triage/Culprit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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

void forEachPass(const Subject &subject, bool withPassesUnderTest,
                 OwningModule &module,
                 function_ref<LogicalResult(const PassCall &, bool)> run) {
  for (const PassCall &call : passesToStage(*module, subject.setup.stage))
    if (failed(run(call, false)))
      return;
  if (withPassesUnderTest)
    for (const PassCall &call : subject.setup.pipeline)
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

Blame blameWrongCode(Oracle &oracle, const Subject &subject,
                     const Judgement &judgement, const Limits &limits) {
  bool isMiscompile = judgement.verdict == Verdict::Miscompile;
  Trial trial{judgement.input};
  if (judgement.checked)
    trial.reference = interpret(subject.entry, trial.input,
                                {limits, roundingOf(oracle.toolchain.registry,
                                                    subject.setup.pipeline)});
  auto check = [&](ModuleOp module) {
    return judgement.checked
               ? checkRefinement(module, subject.entry, trial, limits)
               : Refinement{Refinement::Unknown};
  };
  // A rewrite that leaves the program undecided is to blame, and not a later
  // one that happens to decide it.
  auto isBroken = [&](ModuleOp module) {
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
    bool smoking = false;
  };
  std::optional<Suspect> suspect;
  bool proven = false;
  OwningModule module = ModuleOp(subject.module).clone();
  forEachPass(
      subject, isMiscompile, module, [&](const PassCall &call, bool underTest) {
        OwningModule before = module->clone();
        if (failed(applyPass(oracle, call, underTest, module)))
          return failure();
        Refinement refinement = check(*module);
        proven = refinement.isBroken();
        bool holds = refinement.status == Refinement::Holds;
        bool blurred = holds && countOpen(refinement.results) >
                                    countOpen(trial.reference.results);
        bool smoking =
            underTest
                ? blurred || refinement.undecided
                : holds && firstDifference(trial.reference.results,
                                           nominalValues(refinement.results));
        if (holds && !smoking) {
          if (!blurred)
            suspect.reset();
        } else if (!suspect || (!suspect->smoking &&
                                (proven || smoking ||
                                 (underTest && !suspect->underTest)))) {
          suspect = {call, underTest, std::move(before), module->clone(),
                     smoking};
        }
        return failure(proven);
      });
  if (!suspect)
    return {.pass = isMiscompile ? subject.setup.pipeline.back().name
                                 : "convert-to-llvm",
            .traits = traitsOf(subject.module)};

  Blame blame{suspect->call.name, "", printModule(*suspect->before),
              printModule(*suspect->after), traitsOf(*suspect->before)};
  if (proven && !suspect->smoking &&
      (!suspect->underTest || oracle.toolchain.optTool.empty()))
    blame.culprit = findCulprit(*suspect->before, isBroken, [&] {
      (void)oracle.passes().lower(suspect->call, *suspect->before,
                                  /*verify=*/false);
    });
  return blame;
}

std::string generalizeComplaint(StringRef complaint) {
  // What the verifier makes of a dangling use is a matter of chance.
  static const llvm::Regex dangling(
      "does not dominate|null operand|defined outside the region|verifier "
      "dies|uninitialized");
  if (dangling.match(complaint))
    return "a value is used where it does not exist";

  // The op, and the words of the rule up to the first of its particulars.
  auto [op, rule] = complaint.split(" op ");
  std::string general = rule.empty() ? "" : (op + " op ").str();
  if (rule.empty())
    rule = complaint;
  for (char c :
       rule.take_until([](char c) { return StringRef("'\"(:<[").contains(c); }))
    if (!llvm::isDigit(c) && c != '#' &&
        !(c == ' ' && StringRef(general).ends_with(" ")))
      general += c;
  return StringRef(general).split(" but ").first.rtrim(" ,").str();
}

} // namespace passfuzz
