//===- Diff.h - Two programs side by side -----------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_HTML_DIFF_H
#define PASSFUZZ_TRIAGE_REPORT_HTML_DIFF_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

struct DiffRow {
  enum Kind : uint8_t {
    Same,
    /// The lines differ only in the names of values, which may or may not be
    /// the same values.
    Renamed,
    Changed
  };
  Kind kind;
  /// A side is missing where the other has more lines.
  std::optional<StringRef> before, after;
};

/// Pairs up the lines of two programs. Time and memory grow with the product of
/// their numbers.
std::vector<DiffRow> alignLines(ArrayRef<StringRef> before,
                                ArrayRef<StringRef> after);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_HTML_DIFF_H
