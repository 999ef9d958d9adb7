//===- Campaign.h - Running workers and keeping what they find --*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_H
#define PASSFUZZ_FUZZ_CAMPAIGN_H

#include "fuzz/Plan.h"
#include "triage/Finding.h"
#include "triage/Statistics.h"

namespace passfuzz {

struct CampaignOptions {
  CampaignScope scope;
  std::string out;
  absl::Duration time = absl::InfiniteDuration();
  /// Cases, over all workers.
  std::optional<int64_t> runs;
  int jobs = 1;
  uint64_t seed = 0;
  /// Files and folders of programs to start from.
  std::vector<std::string> seeds;
  /// Findings to count, but not to report.
  std::vector<Finding> known;
  bool stopAtFirst = false, guided = true, screen = false;
};

struct CampaignState {
  /// Of this run alone.
  absl::Duration elapsed;
  Tally total;
  int64_t knownHits = 0;
  /// Of all the runs on this folder.
  Statistics statistics;
  /// By id. None is among the known ones.
  std::map<std::string, Finding> findings;
};

/// Hears from a campaign as it runs.
class CampaignListener {
public:
  virtual ~CampaignListener() = default;
  /// A few times a second.
  virtual void onProgress(const CampaignState &state) = 0;
  virtual void onFinding(const Finding &finding, StringRef folder) = 0;
  virtual void onNote(const Twine &message) = 0;
};

/// Runs until the time or the runs are up, or until SIGINT or SIGTERM. This
/// process alone writes to `options.out`. No worker outlives the call.
absl::StatusOr<CampaignState> runCampaign(const Toolchain &toolchain,
                                          const CampaignOptions &options,
                                          CampaignListener &listener);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_H
