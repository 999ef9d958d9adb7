//===- Campaign.h - Running workers and keeping what they find --*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H
#define PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H

#include "fuzz/search/Focus.h"
#include "triage/group/KnownFindings.h"
#include "triage/store/Statistics.h"

#include <set>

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
  /// By file: what the large programs among the seeds were cut into.
  std::map<std::string, std::vector<std::string>> pieces;
  KnownFindings known;
  /// The names of ops and patterns to aim at.
  std::vector<std::string> focus;
  /// Of every compiled run. Nothing to optimize only a sample of them.
  std::optional<int> jitOptLevel;
  bool stopAtFirst = false, guided = true, screen = false;

  /// Whether nothing may be decided by the clock or by an address.
  bool isRepeatable() const { return runs.has_value(); }
};

struct CampaignState {
  /// Of this run alone.
  absl::Duration elapsed;
  Tally total;
  int64_t knownHits = 0, internalErrors = 0;
  CoverageRecord coverage;
  /// One for each name of `CampaignOptions::focus`.
  std::vector<FocusTally> focus;
  /// The reasons of cases that tested nothing, and how many had each.
  std::map<std::string, int64_t> obstacles;
  /// The ids of the findings that it has saved first, or reopened.
  std::set<std::string> newFindings;
  /// Of all the runs on this folder.
  Statistics statistics;
  /// By id. None is among the known ones.
  std::map<std::string, Finding> findings;
};

/// Nothing if the run has tested something. Otherwise what went wrong, with its
/// likely cause, as the end of a sentence.
std::optional<std::string> whyNothingWasTested(const CampaignState &state);

/// Hears from a campaign as it runs.
class CampaignListener {
public:
  virtual ~CampaignListener() = default;
  /// A few times a second.
  virtual void onProgress(const CampaignState &state) = 0;
  virtual void onFinding(const Finding &finding, StringRef folder) = 0;
  virtual void onNote(const Twine &message) = 0;
  virtual void onWarning(const Twine &message) = 0;
};

/// Runs until the time or the runs are up, or until SIGINT or SIGTERM. This
/// process alone writes to `options.out`. No worker outlives the call.
absl::StatusOr<CampaignState> runCampaign(const Toolchain &toolchain,
                                          const CampaignOptions &options,
                                          CampaignListener &listener);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H
