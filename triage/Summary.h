//===- Summary.h - Several campaigns, added up ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_SUMMARY_H
#define PASSFUZZ_TRIAGE_SUMMARY_H

#include "triage/Finding.h"
#include "triage/Statistics.h"

namespace passfuzz {

struct Summary {
  struct Folder {
    std::string path;
    size_t findings;
    /// None for a folder of findings alone.
    std::optional<Statistics> statistics;
  };
  struct Cause {
    /// The best reproducer, with the hits of all and the earliest time.
    Finding finding;
    /// The folder of that reproducer.
    std::string path;
  };

  std::vector<Folder> folders;
  /// Wrong code first, then by id.
  std::vector<Cause> causes;
  /// It has no timeline. Campaigns do not record which edges they reached, so
  /// its edge counts are the largest of any one.
  Statistics sum;
};

/// Reads campaign folders, folders of findings and findings. What is named
/// twice counts once.
absl::StatusOr<Summary> summarize(ArrayRef<std::string> folders);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_SUMMARY_H
