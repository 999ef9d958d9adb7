//===- Prescreen.h - Dropping programs that a pass leaves alone -*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_PRESCREEN_H
#define PASSFUZZ_FUZZ_SEARCH_PRESCREEN_H

#include "oracle/Oracle.h"

namespace passfuzz {

/// Making a program defined costs several times as much as writing it. So where
/// the passes seldom act, they first meet each program as a draft, and one that
/// gives them no work is dropped. Plain data, so that it outlasts a sandbox.
class Prescreen {
public:
  /// Call it as the making of a case begins.
  void beginCase();

  /// Whether `draft` is to become the case. `hasWork` runs the passes of the
  /// target `target` on it; it is not called where that would not pay.
  bool accepts(size_t target, function_ref<bool()> hasWork);

  /// Tells whether the passes acted on a case that was not tried as a draft.
  void noteCase(size_t target, bool changed);

  /// Of the last case made.
  int dropped() const { return drafts - llvm::popcount(accepted); }

  /// Call it when the sandbox has died. True if that was on a draft. The same
  /// request then gives that draft as its case, and runs no pass.
  bool prepareRetry();

private:
  float &idleShareOf(size_t target) {
    return idleShares[target % std::size(idleShares)];
  }
  void noteWork(size_t target, bool hasWork);

  /// By target: a moving average of how often its passes have no work.
  float idleShares[4096] = {};
  /// The answers for the case at hand, one bit each.
  uint64_t accepted = 0;
  int drafts = 0;
  bool isTrying = false, retriesNext = false;
  /// In a retry, how many answers to repeat; otherwise negative.
  int answersToRepeat = -1;
};

/// Whether the passes of `setup` change `draft`. They may end the process.
bool actOn(Oracle &oracle, const Setup &setup, ModuleOp draft);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_PRESCREEN_H
