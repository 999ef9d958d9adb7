//===- KnownCauses.h - Which sightings are worth reducing -------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_KNOWNCAUSES_H
#define PASSFUZZ_FUZZ_KNOWNCAUSES_H

#include "triage/Finding.h"
#include "triage/SandboxedOracle.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz {

/// The share of a worker's time beyond which triage takes only what is urgent.
constexpr double triageBudget = 0.15;

/// The causes found so far. A bug that fires constantly is reduced only now and
/// then: often enough to find the neighbours that look like it, and not so
/// often that triage starves the search.
class KnownCauses {
public:
  /// Adds `finding`, or keeps the better of it and its namesake.
  void add(const Finding &finding);
  const Finding *find(StringRef id) const;

  /// The finding that `sighting` most likely repeats: the same site, and the
  /// most traits among those that its program has. Null if none fits.
  const Finding *likelyCause(const Diagnosis &sighting) const;

  /// Any finding at the site of `sighting`.
  const Finding *neighbour(const Diagnosis &sighting) const;

  /// `triageShare` is the share of all time that triage has taken so far.
  bool shouldTriage(const Diagnosis &sighting, double triageShare);

  /// Notes whether the triage of `sighting` brought a new cause. Call it before
  /// that cause is added.
  void recordTriage(const Diagnosis &sighting, bool fruitful);

private:
  struct Backoff {
    /// Triages in a row that brought nothing new, and sightings since the last.
    int fruitless = 0;
    int64_t skipped = 0;
  };
  struct Site {
    std::vector<Finding> findings;
    /// For sightings that fit one of `findings`, and for those that fit none.
    Backoff familiar, strange;
  };
  llvm::StringMap<Site> sites;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_KNOWNCAUSES_H
