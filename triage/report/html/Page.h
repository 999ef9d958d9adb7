//===- Page.h - The report's markup, style and script -----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H
#define PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H

#include "passfuzz/support/Basics.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// The whole page. Every string of `view` is escaped, but for the charts.
std::string renderPage(llvm::json::Object view);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H
