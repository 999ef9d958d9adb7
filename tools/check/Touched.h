//===- Touched.h - The rewrites whose source a patch touches ----*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_TOUCHED_H
#define PASSFUZZ_TOOLS_CHECK_TOUCHED_H

#include "tools/check/Diff.h"

namespace passfuzz {

/// The names are those of the source, such as `MergeShifts` and `AddOp`.
struct TouchedSource {
  std::set<std::string> patterns;
  /// Ops whose folder, methods or definition it changes.
  std::set<std::string> ops;
  /// The ops that `patterns` match.
  std::set<std::string> roots;
  /// It also changes code that belongs to none of them, such as a pass's own.
  bool touchesOtherCode = false;
};

/// Adds what `lines` of `source`, which is C++ or TableGen, belong to. A helper
/// belongs to all that uses it in the same file.
void addTouched(StringRef source, const std::set<int> &lines,
                TouchedSource &touched);

/// The mnemonics that the TableGen of `source` gives to the class `opClass`.
std::vector<std::string> findMnemonics(StringRef source, StringRef opClass);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_TOUCHED_H
