//===- Statistics.h - What a campaign has done ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_STATISTICS_H
#define PASSFUZZ_TRIAGE_STORE_STATISTICS_H

#include "triage/store/CoverageRecord.h"

namespace passfuzz {

/// How far cases got.
struct Tally {
  int64_t cases = 0, defined = 0, changed = 0, compared = 0;
  /// Those on which the passes did something, and that got a verdict on it.
  int64_t tested = 0;
  /// Distinct edges reached. It is not summed.
  int64_t edges = 0;

  Tally &operator+=(const Tally &other) {
    cases += other.cases;
    defined += other.defined;
    changed += other.changed;
    compared += other.compared;
    tested += other.tested;
    return *this;
  }
};

struct MutatorTally {
  /// Calls, the valid programs that they gave, and those with new coverage.
  int64_t tried = 0, valid = 0, novel = 0;

  MutatorTally &operator+=(const MutatorTally &other) {
    tried += other.tried;
    valid += other.valid;
    novel += other.novel;
    return *this;
  }
};

/// How much went into cases, summed over them.
struct Effort {
  int64_t ops = 0, inputs = 0;
  /// Those of the results, on all inputs.
  int64_t elements = 0;
  /// Programs that were dropped before they became cases.
  int64_t drafts = 0;
  /// Small programs that met the passes, and those that these changed.
  int64_t small = 0, smallChanged = 0;
  /// What it took to write and to judge them.
  double smallSeconds = 0;

  Effort &operator+=(const Effort &other) {
    ops += other.ops;
    inputs += other.inputs;
    elements += other.elements;
    drafts += other.drafts;
    small += other.small;
    smallChanged += other.smallChanged;
    smallSeconds += other.smallSeconds;
    return *this;
  }
};

struct Sample {
  double seconds;
  int64_t cases, edges, findings;
  /// Of the largest worker.
  int64_t residentMegabytes;
};

/// The counts of one run, or their sum over the runs of a campaign: see
/// docs/formats.md.
struct Statistics {
  /// The ids of the runs that it counts.
  std::vector<std::string> runs;
  /// On the clock; then summed over the workers, in all and in triage.
  double seconds = 0, workerSeconds = 0, triageSeconds = 0;
  /// The workers' time by phase. "harness" takes in triage.
  std::map<std::string, double> phaseSeconds;
  Tally total;
  Effort effort;
  /// Cases of several passes count under `sequencesKey`.
  std::map<std::string, Tally> passes;
  std::map<std::string, MutatorTally> mutators;
  /// Hits on its own findings and on those of `--known`, by id.
  std::map<std::string, int64_t> hits, knownHits;
  /// For the id of each `Exemption`, the cases to which it applied.
  std::map<std::string, int64_t> exemptions;
  /// Why the last run did not test what it was meant to; empty if it did.
  std::string untested;
  /// Cases on which passfuzz's own code died.
  int64_t internalErrors = 0;
  std::vector<Sample> timeline;
  CoverageRecord coverage;

  /// As if `other` had run after this.
  Statistics &operator+=(const Statistics &other);
};

constexpr StringLiteral sequencesKey = "(sequences)";

/// The path of campaign.json in the campaign folder `folder`.
std::string statisticsPath(StringRef folder);
bool isCampaign(StringRef folder);

/// All zero if `folder` has no campaign.json. Examples get their whole paths.
absl::StatusOr<Statistics> loadStatistics(StringRef folder);
absl::Status saveStatistics(const Statistics &statistics, StringRef folder);

/// Saves the counts of one run of the campaign in `folder`.
absl::Status saveRun(const Statistics &run, StringRef folder);

struct Finding;

/// No other run has it, on any machine.
std::string newRunId();

/// The runs that add up to `sum`, the statistics of the campaign in `folder`.
/// Where it keeps no record of them, it is one run, whose id follows from its
/// counts, and which made all the hits of `findings`.
std::vector<Statistics> loadRuns(StringRef folder, const Statistics &sum,
                                 ArrayRef<Finding> findings);

/// The hits of a finding that is part of no campaign, as a run.
Statistics runOf(const Finding &finding);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_STATISTICS_H
