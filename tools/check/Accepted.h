//===- Accepted.h - Failures that a team lives with -------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_ACCEPTED_H
#define PASSFUZZ_TOOLS_CHECK_ACCEPTED_H

#include "tools/check/TestResult.h"

#include <set>

namespace passfuzz {

/// A file with a line for each failure: its test, relative to this file, its
/// function, its verdict and its pass. It has no line numbers, so that it
/// outlasts edits.
class AcceptedFailures {
public:
  AcceptedFailures() = default;
  /// A missing file is an empty one if it `mayBeMissing`.
  static absl::StatusOr<AcceptedFailures> load(StringRef path,
                                               bool mayBeMissing);

  /// Takes note of any result, and says whether it is an accepted failure.
  bool accepts(const TestResult &result);

  /// The lines whose function was judged, and no longer fails so.
  std::vector<std::string> findStale() const;

  /// Rewrites the file without those, and with all failures that were seen.
  absl::Status update() const;

private:
  std::string functionOf(const TestResult &result) const;

  std::string path, text;
  std::set<std::string> listed, failures, judgedFunctions;
};

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_ACCEPTED_H
