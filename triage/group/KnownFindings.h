//===- KnownFindings.h - The findings of --known ----------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_KNOWNFINDINGS_H
#define PASSFUZZ_TRIAGE_GROUP_KNOWNFINDINGS_H

#include "triage/store/Finding.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz {

/// The faults of MLIR that come with passfuzz.
std::vector<Finding> loadShippedFindings();

/// Findings to count, but not to report. One that is marked fixed is not among
/// them, since its return is news.
class KnownFindings {
public:
  /// Each path is a folder that `findFindingFolders` takes, or a file with an
  /// id at the start of each line and `#` before comments. An id of a
  /// shipped finding, its own or a joined one, stands for its folder.
  static absl::StatusOr<KnownFindings> load(ArrayRef<std::string> paths,
                                            WarningHandler warn);

  bool empty() const { return ids.empty(); }
  bool contains(StringRef id) const { return ids.contains(id); }
  /// Whether `id` is known with no reproducer behind it.
  bool isBare(StringRef id) const { return contains(id) && !ids.lookup(id); }
  /// For a stored finding, whose own triage has compared it with the shipped
  /// ones.
  bool covers(const Finding &finding) const;
  /// Null unless a finding of this id was marked fixed.
  const Mark *findFixed(StringRef id) const;

  /// Those that came from folders, and so are more than an id.
  ArrayRef<Finding> findings() const { return described; }

private:
  absl::Status addIds(StringRef path);
  void add(Finding finding);

  std::vector<Finding> described;
  /// Whether each has a reproducer.
  llvm::StringMap<bool> ids;
  llvm::StringMap<Mark> fixed;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_KNOWNFINDINGS_H
