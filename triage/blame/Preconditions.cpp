//===- Preconditions.cpp - Rules that an input breaks ---------------------===//

#include "oracle/Lowering.h"
#include "oracle/verdict/SetAside.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Schedule.h"
#include "triage/blame/Blame.h"

namespace passfuzz {

std::optional<Excuse> findBrokenPrecondition(Oracle &oracle,
                                             const Case &testCase,
                                             const Limits &limits,
                                             const Judgement &judgement) {
  std::optional<Excuse> broken;
  const Pipeline &pipeline = testCase.setup.pipeline;
  if (judgement.verdict != Verdict::Miscompile || !judgement.checked ||
      scheduleOf(pipeline).empty())
    return broken;
  Trial trial{
      judgement.input,
      interpret(testCase.entryPoint(), judgement.input,
                {.limits = limits, .vscale = judgement.vscale.value_or(1)})};
  auto check = [&](ModuleOp asserted, StringRef step, StringRef rule) {
    if (!broken && breaksRule(asserted, rule, testCase.entryPoint(), trial,
                              limits, judgement.vscale.value_or(1)))
      broken = {Excuse::BrokenPrecondition, step.str(), rule.str()};
  };

  OwningModule module = testCase.module.get().clone();
  for (const PassCall &call : passesToStage(*module, testCase.setup.stage))
    if (failed(applyPass(oracle, call, /*underTest=*/false, module)))
      return broken;
  for (const PassCall &call : pipeline) {
    if (!call.schedule.empty())
      Scheduling::find(&oracle.context())
          ->forEachAssertedRule(call, *module, check);
    if (&call == &pipeline.back() ||
        failed(applyPass(oracle, call, /*underTest=*/true, module)))
      break;
  }
  return broken;
}

} // namespace passfuzz
