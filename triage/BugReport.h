//===- BugReport.h - A finding, ready for the tracker -----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BUGREPORT_H
#define PASSFUZZ_TRIAGE_BUGREPORT_H

#include "triage/Finding.h"
#include "triage/Script.h"

namespace passfuzz {

/// A line that names the pass, the fault and, where known, its cause.
std::string titleOf(const Finding &finding, const Judgement &judgement);

/// `judged` is the one that repro.mlir holds.
std::string writeBugReport(const Finding &finding, const JudgedCase &judged,
                           const Script &script);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BUGREPORT_H
