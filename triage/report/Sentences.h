//===- Sentences.h - A finding in a line ------------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_SENTENCES_H
#define PASSFUZZ_TRIAGE_REPORT_SENTENCES_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// What a report puts before the title.
constexpr StringLiteral titlePrefix = "[mlir] ";

/// A line that names the pass, the fault and, as far as they fit, its culprit
/// and the ops of the reduced `program`. With the prefix it has at most 100
/// characters.
std::string titleOf(const Diagnosis &diagnosis, ModuleOp program);

/// The reason of `diagnosis`, for a reader who has no pass under test in mind.
std::string reasonOf(const Diagnosis &diagnosis);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_SENTENCES_H
