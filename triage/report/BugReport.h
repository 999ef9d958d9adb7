//===- BugReport.h - A finding, ready for the tracker -----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_BUGREPORT_H
#define PASSFUZZ_TRIAGE_REPORT_BUGREPORT_H

#include "triage/repro/Reproducers.h"

namespace passfuzz {

/// The report of `files`, whose reproducer is `saved`. `shown` has its input
/// and its results. The first `mlir` block is the program, and the first `sh`
/// block the one command that runs the pass on it.
std::string writeBugReport(const FindingFiles &files, const JudgedCase &saved,
                           const Judgement &shown, const StockSteps &steps,
                           const StockResult &stock, MLIRContext &context);

/// A report with `sections` and all that the findings of passes and of analyses
/// have in common. `hidden` is its note if stock tools do not show the fault.
std::string renderReport(const Finding &finding, const Diagnosis &saved,
                         const Judgement &shown, const std::string &hidden,
                         llvm::json::Object sections);

/// For a template: `text` as a code block, and as part of a line in which
/// nothing is markup. Each is false if `text` is empty.
llvm::json::Value fenced(StringRef text, StringRef language = "");
llvm::json::Value plain(const std::string &text);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_BUGREPORT_H
