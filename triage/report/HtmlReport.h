//===- HtmlReport.h - One page about one or more campaigns ------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_HTMLREPORT_H
#define PASSFUZZ_TRIAGE_REPORT_HTMLREPORT_H

#include "triage/report/Summary.h"

namespace passfuzz {

/// A page that needs no other file.
std::string writeHtmlReport(const Summary &summary);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_HTMLREPORT_H
