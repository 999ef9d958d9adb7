//===- ScheduleRunner.cpp - Running the pass that applies a schedule ------===//

#include "oracle/PassRunner.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"

namespace passfuzz {

static PassFailure declineForRule(StringRef step, StringRef rule) {
  return {PassFailure::Declined, step.str(),
          ("the schedule breaks its precondition that " + rule).str(), "",
          rule};
}

std::optional<PassFailure> PassRunner::runSchedule(const PassCall &call,
                                                   PassManager &manager,
                                                   ModuleOp module,
                                                   bool underTest) {
  std::optional<PassFailure> refusal;
  // A later step may mend what one leaves invalid, so only the end decides.
  std::string lastStep = call.name, firstInvalid;
  bool anyHasRun = false;
  auto beforeStep = [&](StringRef step, StringRef brokenRule) {
    if (std::exchange(anyHasRun, true)) {
      progress.enter(Phase::Verifier);
      if (verifyModule(module).ok())
        firstInvalid.clear();
      else if (firstInvalid.empty())
        firstInvalid = lastStep;
    }
    lastStep = step;
    progress.enterPass(step, underTest);
    if (!brokenRule.empty())
      refusal = declineForRule(step, brokenRule);
    return failure(refusal.has_value());
  };

  FirstError error(context);
  bool observed = underTest && aroundPassUnderTest;
  LogicalResult result =
      Scheduling::find(&context)->apply(call.schedule, module, beforeStep, [&] {
        progress.enterPass(call.name, underTest);
        if (observed)
          aroundPassUnderTest(true);
        LogicalResult ran = manager.run(module);
        if (observed)
          aroundPassUnderTest(false);
        return ran;
      });
  // That is a fault of the schedule, on whatever program it shows.
  if (failed(result) && StringRef(error.message).contains("invalidated"))
    return PassFailure{PassFailure::Foreign, call.name,
                       "the schedule is wrong after " + lastStep + ": " +
                           error.message};
  if (failed(result))
    return refusal.value_or(
        PassFailure{PassFailure::Declined, lastStep, error.message});

  progress.enter(Phase::Verifier);
  if (absl::Status valid = verifyModule(module); !valid.ok())
    return PassFailure{PassFailure::InvalidIR,
                       firstInvalid.empty() ? lastStep : firstInvalid,
                       messageOf(valid)};
  return std::nullopt;
}

std::optional<PassFailure>
PassRunner::prepareScheduleForTool(const PassCall &call, ModuleOp module) {
  std::optional<PassFailure> refusal;
  Scheduling::find(&context)->preview(
      call, module, [&](StringRef step, StringRef brokenRule) {
        if (!brokenRule.empty())
          refusal = declineForRule(step, brokenRule);
        return failure(refusal.has_value());
      });
  // Reading the tool's output takes the schedule out again.
  if (!refusal)
    attachSchedule(module, call.schedule);
  return refusal;
}

} // namespace passfuzz
