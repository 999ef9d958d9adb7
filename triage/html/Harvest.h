//===- Harvest.h - Several campaigns, added up ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_HTML_HARVEST_H
#define PASSFUZZ_TRIAGE_HTML_HARVEST_H

#include "triage/Finding.h"
#include "triage/Statistics.h"

namespace passfuzz {

struct Harvest {
  struct Folder {
    std::string path;
    size_t findings;
    /// None for a folder of findings alone.
    std::optional<Statistics> statistics;
  };
  struct Cause {
    /// The best reproducer, with the hits of all and the earliest sighting.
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
absl::StatusOr<Harvest> gather(ArrayRef<std::string> folders);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_HTML_HARVEST_H
