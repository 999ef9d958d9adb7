//===- Patch.h - What --diff asks to be checked -----------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_PATCH_H
#define PASSFUZZ_TOOLS_CHECK_PATCH_H

#include "tools/check/Diff.h"
#include "tools/check/Suite.h"

namespace passfuzz {

class Patch {
public:
  /// `path` is a unified diff, or "-". Its sources are read from disk where
  /// they can be found from the current folder or one above it.
  static absl::StatusOr<Patch> read(StringRef path, const Suite &suite);

  /// Whether it adds or changes `test`, or a RUN line of it.
  bool changes(const Test &test) const;
  /// Whether it does, or touches code that `test` may run.
  bool concerns(const Test &test) const;

  /// The patterns and ops whose source it touches, as `--focus` names them.
  std::vector<std::string> focus;
  /// Those of its op classes that stand for no op of the tests.
  std::vector<std::string> unknownOps;

private:
  std::vector<ChangedFile> files;
  /// A test that has none of these ops is out of its reach, unless
  /// `concernsAll`.
  std::vector<std::string> ops;
  bool concernsAll = false;
};

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_PATCH_H
