//===- Worker.h - One libFuzzer process of a campaign -----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_WORKER_H
#define PASSFUZZ_FUZZ_CAMPAIGN_WORKER_H

#include "fuzz/campaign/Campaign.h"
#include "fuzz/campaign/TriageJob.h"
#include "fuzz/feedback/PatternCounter.h"
#include "generators/small/PairLog.h"

namespace passfuzz {

/// What a worker has done since its last report.
struct WorkerReport {
  struct Pass {
    std::string name;
    Tally tally;
    /// Those that are new to this worker, for this pass.
    std::vector<uint32_t> edges;
  };
  struct Mutator {
    std::string name;
    MutatorTally tally;
  };

  std::vector<Pass> passes;
  std::vector<PassCounts> patterns;
  std::vector<small::OpPair> pairs;
  /// One for each focus, or none.
  std::vector<FocusTally> focus;
  /// As in `CampaignState`.
  TestedCount tested, ownTested;
  std::vector<InternalError> internalErrors;
  std::vector<std::string> skippedSeeds;
  std::vector<Mutator> mutators;
  /// Cases with new coverage.
  std::vector<std::string> entries;
  /// What has become of a failing case, if it has shown a cause.
  Triaged triaged;
  /// Failing cases that there was no time to reduce.
  int64_t unreduced = 0;
  /// The id of an unfinished finding whose reduction gave `triaged`.
  std::string finished;
  double seconds = 0, triageSeconds = 0;
  Effort effort;
  decltype(Progress::spent) phaseTimes = {};
  /// The worker may now be silent for minutes.
  bool startsTriage = false;
};

inline auto fieldsOf(WorkerReport::Pass &p) {
  return std::tie(p.name, p.tally, p.edges);
}
inline auto fieldsOf(WorkerReport::Mutator &m) {
  return std::tie(m.name, m.tally);
}
inline auto fieldsOf(WorkerReport &r) {
  return std::tie(r.passes, r.patterns, r.pairs, r.focus, r.tested, r.ownTested,
                  r.internalErrors, r.skippedSeeds, r.finished, r.mutators,
                  r.entries, r.triaged, r.unreduced, r.seconds, r.triageSeconds,
                  r.effort, r.phaseTimes, r.startsTriage);
}

/// What the supervisor and its workers share.
struct WorkerControl {
  /// Finish the case at hand.
  std::atomic<bool> stop;
  /// And cut short its reduction.
  std::atomic<bool> hurry;
  /// Cases begun, by all workers.
  std::atomic<int64_t> cases;
  small::PairLog pairs;
};

struct WorkerConfig {
  const Toolchain &toolchain;
  const Plan &plan;
  const CampaignOptions &options;
  ArrayRef<Focus> focus;
  WorkerControl &control;
  uint64_t seed;
  /// It is the one to finish what earlier runs have left unfinished.
  bool isFirst;
};

/// Fuzzes, and sends reports down `socket`. Exits with 0 when told to stop.
/// `lastCase` has the case at hand, should the worker die.
[[noreturn]] void runWorker(const WorkerConfig &config, int socket,
                            CaseBuffer &lastCase);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_WORKER_H
