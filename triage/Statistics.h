//===- Statistics.h - What a campaign has done ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STATISTICS_H
#define PASSFUZZ_TRIAGE_STATISTICS_H

#include "passfuzz/support/Basics.h"

#include <map>

namespace passfuzz {

/// How far cases got.
struct Tally {
  int64_t cases = 0, defined = 0, changed = 0, compared = 0;
  /// Distinct edges reached. It is not summed.
  int64_t edges = 0;

  Tally &operator+=(const Tally &other) {
    cases += other.cases;
    defined += other.defined;
    changed += other.changed;
    compared += other.compared;
    return *this;
  }
};

struct MutatorTally {
  /// Calls, the valid programs that they gave, and those with new coverage.
  int64_t tried = 0, valid = 0, novel = 0;
};

struct Sample {
  double seconds;
  int64_t cases, edges, findings;
  /// Of the largest worker.
  int64_t residentMegabytes;
};

/// The contents of campaign.json, over all the runs on one folder: see
/// docs/formats.md.
struct Statistics {
  /// On the clock; then summed over the workers, in all and in triage.
  double seconds = 0, workerSeconds = 0, triageSeconds = 0;
  /// The workers' time by phase. "harness" takes in triage.
  std::map<std::string, double> phaseSeconds;
  Tally total;
  /// Cases of several passes count under `sequencesKey`.
  std::map<std::string, Tally> passes;
  std::map<std::string, MutatorTally> mutators;
  /// Hits on the findings of `--known`, by id.
  std::map<std::string, int64_t> knownHits;
  std::vector<Sample> timeline;
};

constexpr StringLiteral sequencesKey = "(sequences)";

/// All zero if the campaign folder `folder` has no campaign.json.
absl::StatusOr<Statistics> loadStatistics(StringRef folder);
absl::Status saveStatistics(const Statistics &statistics, StringRef folder);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STATISTICS_H
