//===- Campaign.h - Running workers and keeping what they find --*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H
#define PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGN_H

#include "fuzz/campaign/TestedCount.h"
#include "fuzz/cases/TestCases.h"
#include "fuzz/search/Focus.h"
#include "triage/group/KnownFindings.h"
#include "triage/store/Statistics.h"

#include <set>

namespace passfuzz {

struct CampaignOptions {
  CampaignScope scope;
  std::string out;
  /// When to stop, by `monotonicTime`.
  absl::Duration deadline = absl::InfiniteDuration();
  /// Cases, over all workers.
  std::optional<int64_t> runs;
  int jobs = 1;
  uint64_t seed = 0;
  /// Files and folders of programs to start from.
  std::vector<std::string> seeds;
  /// By file: what the large programs among the seeds were cut into.
  std::map<std::string, std::vector<std::string>> pieces;
  /// If the seeds are about dialects other than the common ones, those. Only a
  /// program that uses one tests what the user came to test.
  std::set<std::string> ownDialects;
  bool mostSeedsAreUnreadable = false;
  TestCases tests;
  KnownFindings known;
  /// The names of ops and patterns to aim at.
  std::vector<std::string> focus;
  /// Of every compiled run. Nothing to optimize only a sample of them.
  std::optional<int> jitOptLevel;
  /// The findings of earlier runs do not fail this one.
  bool failsOnlyOnNew = false;
  bool stopAtFirst = false, guided = true, screen = false;

  /// Whether a pass under test has the fault of `finding`.
  bool covers(const Finding &finding) const {
    return scope.covers(finding.pass) ||
           llvm::any_of(finding.otherPasses,
                        [&](StringRef pass) { return scope.covers(pass); });
  }

  /// Whether nothing may be decided by the clock or by an address.
  bool isRepeatable() const { return runs.has_value(); }
};

/// After the deadline, the findings that are in triage get this long.
constexpr absl::Duration graceTime = absl::Seconds(45);

/// Of this run alone, but for the findings.
struct CampaignState {
  absl::Duration elapsed;
  Statistics statistics;
  int64_t knownHits = 0;
  /// Failing cases that there was no time to reduce.
  int64_t unreduced = 0;
  /// Of all cases, and of those with one of `CampaignOptions::ownDialects`.
  TestedCount tested, ownTested;
  /// One for each name of `CampaignOptions::focus`.
  std::vector<FocusTally> focus;
  /// The ids of the findings that it has saved first, or reopened.
  std::set<std::string> newFindings;
  /// By id. None is among the known ones.
  std::map<std::string, Finding> findings;
};

/// Nothing if the run has tested what the user came to test. Otherwise what
/// went wrong, with its likely cause, as the end of a sentence.
std::optional<std::string> whyUntested(const CampaignState &state,
                                       const CampaignOptions &options,
                                       const Registry &registry);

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
