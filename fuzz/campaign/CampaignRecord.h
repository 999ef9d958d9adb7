//===- CampaignRecord.h - Adding up what workers report ---------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGNRECORD_H
#define PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGNRECORD_H

#include "fuzz/campaign/Store.h"
#include "fuzz/campaign/Worker.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

/// The state of a campaign, in memory and in its folder.
class CampaignRecord {
public:
  /// Takes up what earlier runs have left in `options.out`. `counters` is the
  /// `Coverage::id` of the edges that workers will report.
  static absl::StatusOr<CampaignRecord> open(const CampaignOptions &options,
                                             StringRef counters,
                                             CampaignListener &listener);

  /// Findings and corpus entries are saved at once; counts wait for `save`.
  absl::Status add(WorkerReport report);
  absl::Status addInternalError(const InternalError &error);
  void advance(absl::Duration elapsed, size_t residentBytes);
  absl::Status save();
  /// Takes up the marks that were made during the run, and saves. `untested` is
  /// as in `Statistics`.
  absl::Status finish(std::string untested);

  int64_t earlierCases() const { return earlier.total.cases; }
  const CampaignState &state() const { return current; }
  const Store &store() const { return *folder; }
  /// Whether this run has seen a finding that the user is after, and does not
  /// know.
  bool sawFinding() const { return foundInScope; }

private:
  CampaignRecord(const CampaignOptions &options, CampaignListener &listener)
      : options(options), listener(listener) {}
  absl::Status saveFiles(FindingFiles files, bool isFinished);
  absl::Status addTriaged(Triaged triaged, StringRef finished);
  absl::Status takeUpMark(Finding &finding);
  void addPass(const WorkerReport::Pass &pass);
  absl::Status addPatterns(const PassCounts &counts);
  void warnOfSeed(StringRef why);

  const CampaignOptions &options;
  CampaignListener &listener;
  std::unique_ptr<Store> folder;
  CampaignState current;
  /// The sum of the runs before this one.
  Statistics earlier;
  /// The edges of this run, and of all runs.
  llvm::BitVector edgesNow, edgesEver;
  /// The titles of this run's internal errors, and its warnings about seeds.
  llvm::StringSet<> errorsSeen, seedsSkipped;
  /// Findings whose hit counts have not been saved.
  llvm::StringSet<> unsaved;
  bool foundInScope = false;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_CAMPAIGNRECORD_H
