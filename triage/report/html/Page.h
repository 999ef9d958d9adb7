//===- Page.h - The parts of the HTML report --------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H
#define PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H

#include "triage/store/Statistics.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// Every string of a view is escaped, but for the charts. Findings are rendered
/// one by one, since a view takes a hundred times the memory of its text.
class Page {
public:
  void addFinding(llvm::json::Object view);
  std::string finish(llvm::json::Object view) &&;

private:
  std::string rows, reproducers;
};

/// The page has this many colours for lines: classes `line0`, `line1`...
constexpr size_t lineColours = 6;

/// An SVG element with a line per timeline, of each sample's `count`. It holds
/// nothing but numbers, so it needs no escaping.
std::string drawChart(ArrayRef<ArrayRef<Sample>> timelines,
                      int64_t Sample::*count);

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

#endif // PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H
