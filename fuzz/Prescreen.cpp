//===- Prescreen.cpp - Dropping programs that a pass leaves alone ---------===//

#include "fuzz/Prescreen.h"

#include "oracle/Compare.h"
#include "oracle/Lowering.h"

namespace passfuzz {

/// For one case. The last is taken as it is, so that a campaign on a pass that
/// never acts still has cases to say so with.
constexpr int mostDrafts = 16;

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
  OwningModule module = draft.clone();
  Pipeline staging = passesToStage(draft, setup.stage);
  for (const PassCall &call : staging) {
    if (oracle.passes().lower(call, *module, &call == &staging.back())) {
      (void)module.release();
      return false;
    }
  }
  llvm::hash_code before = structuralHash(*module);
  if (std::optional<PassFailure> failure =
          oracle.passes().test(setup.pipeline, module))
    return failure->kind == PassFailure::InvalidIR;
  return structuralHash(*module) != before;
}

} // namespace passfuzz
