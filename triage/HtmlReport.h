//===- HtmlReport.h - One page about one or more campaigns ------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_HTMLREPORT_H
#define PASSFUZZ_TRIAGE_HTMLREPORT_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// A self-contained page on the campaign or finding folders `folders`. Findings
/// of one id are merged.
absl::StatusOr<std::string> writeHtmlReport(ArrayRef<std::string> folders);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_HTMLREPORT_H
