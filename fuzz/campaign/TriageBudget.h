//===- TriageBudget.h - Which failures to reduce first ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEBUDGET_H
#define PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEBUDGET_H

#include "triage/SandboxedOracle.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz {

/// Chooses the failures to reduce. While a run may still end without a finding,
/// that is each one that could be a new fault. After that, a bug that fires
/// constantly is reduced only now and then: often enough to find the neighbours
/// that look like it, and not so often that triage starves the search.
class TriageBudget {
public:
  /// The share of a worker's time beyond which triage takes only what is
  /// urgent.
  static constexpr double usualShare = 0.15;

  /// Whether a failure at the site of `failure` has been reduced.
  bool hasSeen(const Diagnosis &failure) const {
    return sites.contains(keyOf(failure));
  }

  /// `share` is the share of all time that triage has taken so far.
  /// `isDecisive` says that the run's exit status may rest on this failure.
  bool admits(const Diagnosis &failure, double share, bool isDecisive);

  /// Notes that `failure` has reduced to a program of this `essence`.
  void record(const Diagnosis &failure, const Traits &essence, bool isNew);

private:
  static std::string keyOf(const Diagnosis &failure) {
    return failure.site() + failure.blame.rule.wordsOfRule() +
           failure.blame.undefinedOp;
  }

  struct Backoff {
    /// Triages in a row that brought nothing new, and failures since the last.
    int misses = 0;
    int64_t skipped = 0;
  };
  struct Site {
    bool looksFamiliar(const Diagnosis &failure) const;

    /// For each reduced case, the traits that it has kept.
    std::vector<Traits> kept;
    Backoff familiar, unfamiliar;
  };
  llvm::StringMap<Site> sites;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEBUDGET_H
