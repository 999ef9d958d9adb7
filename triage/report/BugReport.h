//===- BugReport.h - A finding, ready for the tracker -----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_BUGREPORT_H
#define PASSFUZZ_TRIAGE_REPORT_BUGREPORT_H

#include "triage/repro/Script.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// A line that names the pass, the fault and, where known, its cause. `program`
/// is the reduced one.
std::string titleOf(const Diagnosis &diagnosis, ModuleOp program,
                    const Traits &traits);

/// The reason of `diagnosis`, for a reader who has no pass under test in mind.
std::string reasonOf(const Diagnosis &diagnosis);

/// `saved` is the diagnosis of repro.mlir. The report's first `mlir` block is
/// the program, and its first `sh` block shows the fault in it.
std::string writeBugReport(const Finding &finding, const Diagnosis &saved,
                           const StockSteps &steps, const StockResult &stock);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_BUGREPORT_H
