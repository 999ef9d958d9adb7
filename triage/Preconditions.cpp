//===- Preconditions.cpp - Rules that an input breaks ---------------------===//

#include "triage/Preconditions.h"

#include "oracle/Lowering.h"
#include "oracle/Refinement.h"
#include "passfuzz/Schedule.h"
#include "triage/Blame.h"

namespace passfuzz {

void excuseBrokenPrecondition(Oracle &oracle, const Subject &subject,
                              const Limits &limits, Judgement &judgement) {
  const Pipeline &pipeline = subject.setup.pipeline;
  if (judgement.verdict != Verdict::Miscompile || !judgement.checked ||
      scheduleOf(pipeline).empty())
    return;
  Trial trial{judgement.input,
              interpret(subject.entry, judgement.input, {limits})};
  auto check = [&](ModuleOp asserted, StringRef step, StringRef rule) {
    Refinement run = checkRefinement(asserted, subject.entry, trial, limits);
    if (judgement.verdict == Verdict::Declined ||
        !StringRef(run.reason).contains(rule))
      return;
    judgement.verdict = Verdict::Declined;
    judgement.pass = step;
    judgement.reason = formatv("on some input, the schedule breaks the "
                               "precondition of {0} that {1}",
                               step, rule);
  };

  OwningModule module = ModuleOp(subject.module).clone();
  for (const PassCall &call : passesToStage(*module, subject.setup.stage))
    if (failed(applyPass(oracle, call, /*underTest=*/false, module)))
      return;
  for (const PassCall &call : pipeline) {
    if (!call.schedule.empty())
      Scheduling::find(&oracle.context())
          ->forEachAssertedRule(call, *module, check);
    if (&call == &pipeline.back() ||
        failed(applyPass(oracle, call, /*underTest=*/true, module)))
      return;
  }
}

} // namespace passfuzz
