//===- Chart.h - Counts over time, as SVG -----------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_HTML_CHART_H
#define PASSFUZZ_TRIAGE_REPORT_HTML_CHART_H

#include "triage/store/Statistics.h"

namespace passfuzz {

/// The page has this many colours for lines: classes `line0`, `line1`...
constexpr size_t lineColours = 6;

/// An SVG element with a line per timeline, of each sample's `count`. It holds
/// nothing but numbers, so it needs no escaping.
std::string drawChart(ArrayRef<ArrayRef<Sample>> timelines,
                      int64_t Sample::*count);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_HTML_CHART_H
