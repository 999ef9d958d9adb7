//===- Prescreen.cpp - Dropping programs that a pass leaves alone ---------===//

#include "fuzz/search/Prescreen.h"

#include "oracle/Lowering.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"

namespace passfuzz {

/// For one case. The last is taken as it is, so that a campaign on a pass that
/// never acts still has cases to say so with.
constexpr int mostDrafts = 32;

void Prescreen::beginCase() {
  answersToRepeat = std::exchange(retriesNext, false) ? drafts : -1;
  if (answersToRepeat < 0)
    accepted = 0;
  drafts = 0;
}

void Prescreen::noteWork(size_t target, bool hasWork) {
  constexpr float memory = 8;
  float &share = idleShareOf(target);
  share += (!hasWork - share) / memory;
}

void Prescreen::noteCase(size_t target, bool changed) {
  if (drafts == 0)
    noteWork(target, changed);
}

bool Prescreen::accepts(size_t target, function_ref<bool()> hasWork) {
  if (answersToRepeat >= 0)
    return drafts >= answersToRepeat || (accepted >> drafts++ & 1);
  constexpr float idleEnough = 0.7;
  if (drafts == mostDrafts || (drafts == 0 && idleShareOf(target) < idleEnough))
    return true;
  isTrying = true;
  bool answer = hasWork();
  isTrying = false;
  noteWork(target, answer);
  accepted |= uint64_t(answer) << drafts++;
  return answer;
}

bool Prescreen::prepareRetry() {
  return retriesNext = std::exchange(isTrying, false);
}

bool actOn(Oracle &oracle, const Setup &setup, ModuleOp draft) {
  // Whether its claims can be checked shows only in a run.
  if (!analysisOf(setup.pipeline).empty())
    return true;
  OwningModule module = draft.clone();
  for (const PassCall &call : passesToStage(draft, setup.stage)) {
    if (oracle.passes().lower(call, *module, /*verify=*/false)) {
      abandon(module);
      return false;
    }
  }
  // IR that a pass has broken has changed, or its hash kills the process.
  llvm::hash_code before = structuralHash(*module);
  if (oracle.passes().test(setup.pipeline, module, /*verify=*/false))
    return false;
  if (structuralHash(*module) == before)
    return false;
  if (!verifyModule(*module).ok())
    abandon(module);
  return true;
}

} // namespace passfuzz
