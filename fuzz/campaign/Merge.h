//===- Merge.h - Joining campaigns ------------------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_MERGE_H
#define PASSFUZZ_FUZZ_CAMPAIGN_MERGE_H

#include "oracle/Toolchain.h"
#include "triage/store/Finding.h"

namespace passfuzz {

struct MergeCounts {
  size_t folders, findings;
  /// Distinct corpus entries in all the folders, and those that were kept.
  size_t entries, entriesKept;
};

/// Makes `out` a campaign with the findings, the counts and the coverage of
/// `folders`, and of what it held before. `folders` are only read.
absl::StatusOr<MergeCounts> mergeCampaigns(std::vector<std::string> folders,
                                           StringRef out,
                                           const Toolchain &toolchain,
                                           WarningHandler warn);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_MERGE_H
