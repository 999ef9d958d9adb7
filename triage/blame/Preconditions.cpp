//===- Preconditions.cpp - Rules that an input breaks ---------------------===//

#include "triage/blame/Preconditions.h"

#include "oracle/Lowering.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/Schedule.h"
#include "triage/blame/Blame.h"

namespace passfuzz {

void excuseBrokenPrecondition(Oracle &oracle, const Case &testCase,
                              const Limits &limits, Judgement &judgement) {
  const Pipeline &pipeline = testCase.setup.pipeline;
  if (judgement.verdict != Verdict::Miscompile || !judgement.checked ||
      scheduleOf(pipeline).empty())
    return;
  Trial trial{
      judgement.input,
      interpret(testCase.entryPoint(), judgement.input,
                {.limits = limits, .vscale = judgement.vscale.value_or(1)})};
  auto check = [&](ModuleOp asserted, StringRef step, StringRef rule) {
    Refinement run = checkRefinement(asserted, testCase.entryPoint(), trial,
                                     limits, judgement.vscale.value_or(1));
    if (judgement.verdict == Verdict::Declined ||
        !StringRef(run.reason).contains(rule))
      return;
    judgement.verdict = Verdict::Declined;
    judgement.pass = step;
    judgement.reason = formatv("on some input, the schedule breaks the "
                               "precondition of {0} that {1}",
                               step, rule);
  };

  OwningModule module = testCase.module.get().clone();
  for (const PassCall &call : passesToStage(*module, testCase.setup.stage))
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
