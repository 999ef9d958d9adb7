//===- Reports.h - Campaigns as HTML, Markdown, SARIF and JUnit -*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_REPORTS_H
#define PASSFUZZ_TRIAGE_REPORT_REPORTS_H

#include "triage/report/Summary.h"

namespace passfuzz {

/// A page that needs no other file.
std::string writeHtmlReport(const Summary &summary);

/// GitHub's dialect, for a job summary or a comment.
std::string writeMarkdownReport(const Summary &summary);

/// SARIF 2.1.0: a result for each finding that is not fixed.
std::string writeSarifReport(const Summary &summary);

/// JUnit's XML: a test for each finding, and for each pass that has none.
std::string writeJunitReport(const Summary &summary);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_REPORTS_H
