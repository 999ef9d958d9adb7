//===- Page.h - The report's markup, style and script -----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H
#define PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H

#include "passfuzz/support/Basics.h"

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

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_HTML_PAGE_H
