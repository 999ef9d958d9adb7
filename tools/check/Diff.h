//===- Diff.h - The lines that a patch changes ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_DIFF_H
#define PASSFUZZ_TOOLS_CHECK_DIFF_H

#include "passfuzz/support/Basics.h"

#include <set>

namespace passfuzz {

struct ChangedFile {
  /// After the patch, and without git's "b/".
  std::string path;
  /// The lines that it adds, and those beside which it removes some.
  std::set<int> lines;
  /// All that the diff shows of the file after the patch, each line in its
  /// place. A hunk's heading stands on the line before it.
  std::string excerpt;

  /// Whether `other` names this file, from whatever folder.
  bool isAt(StringRef other) const;
};

/// Reads a unified diff, as git and diff write it. Deleted files are left out.
absl::StatusOr<std::vector<ChangedFile>> parseDiff(StringRef text,
                                                   StringRef name);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_DIFF_H
