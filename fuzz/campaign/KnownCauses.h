//===- KnownCauses.h - Which failures are worth reducing --------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_KNOWNCAUSES_H
#define PASSFUZZ_FUZZ_CAMPAIGN_KNOWNCAUSES_H

#include "triage/SandboxedOracle.h"
#include "triage/store/Finding.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz {

/// The share of a worker's time beyond which triage takes only what is urgent.
constexpr double triageBudget = 0.15;

/// The causes found so far. A bug that fires constantly is reduced only now and
/// then: often enough to find the neighbours that look like it, and not so
/// often that triage starves the search.
class KnownCauses {
public:
  /// Adds `finding`, or keeps the better of it and the one of its id.
  void add(const Finding &finding);
  const Finding *find(StringRef id) const;

  /// The findings of which `test` holds, in the order of their ids.
  SmallVector<const Finding *>
  select(function_ref<bool(const Finding &)> test) const;

  /// Notes that `pass` reaches the cause of the finding `id` too.
  void addOtherPass(StringRef id, StringRef pass);

  /// Makes the failures that fit `repeat` count for the finding `id`.
  void addRepeat(Finding repeat, StringRef id);

  /// The finding that `failure` most likely repeats: the same site, and the
  /// most traits among those that its program has. Null if none fits.
  const Finding *likelyCause(const Diagnosis &failure) const;

  /// Any finding at the site of `failure`.
  const Finding *neighbour(const Diagnosis &failure) const;

  /// `triageShare` is the share of all time that triage has taken so far.
  bool shouldTriage(const Diagnosis &failure, double triageShare);

  /// Notes whether the triage of `failure` brought a new cause. Call it before
  /// that cause is added.
  void recordTriage(const Diagnosis &failure, bool foundNew);

private:
  struct Backoff {
    /// Triages in a row that brought nothing new, and failures since the last.
    int misses = 0;
    int64_t skipped = 0;
  };
  struct Site {
    std::vector<Finding> findings;
    /// Each has the id of a finding, and the traits with which it showed here.
    std::vector<Finding> repeats;
    /// For failures that fit one of `findings`, and for those that fit none.
    Backoff recognized, unrecognized;
  };
  llvm::StringMap<Site> sites;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_KNOWNCAUSES_H
