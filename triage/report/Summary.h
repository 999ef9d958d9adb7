//===- Summary.h - Several campaigns, added up ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_SUMMARY_H
#define PASSFUZZ_TRIAGE_REPORT_SUMMARY_H

#include "triage/group/KnownFindings.h"
#include "triage/store/Statistics.h"

namespace passfuzz {

struct Summary {
  struct Folder {
    std::string path;
    size_t findings;
    /// None for a folder of findings alone.
    std::optional<Statistics> statistics;
  };

  std::vector<Folder> folders;
  /// By `ranksBefore`. Each is the best reproducer of its id, with the hits of
  /// all, the earliest time and the latest mark.
  std::vector<Finding> findings;
  /// Each once, however many of the folders have it.
  std::vector<Statistics> runs;
  Statistics sum;
  /// False if the campaigns number their edges differently, or did not record
  /// them. The counts of edges are then lower bounds.
  bool edgesAreExact = true;
};

/// Reads campaign folders, folders of findings and findings. A run counts
/// once, even through copies and merges. The hits of `known` findings count as
/// known hits.
absl::StatusOr<Summary> summarize(ArrayRef<std::string> folders,
                                  const KnownFindings &known,
                                  WarningHandler warn);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_SUMMARY_H
