//===- PrintDiagnosis.h - A verdict, for people and as JSON -----*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_PRINTDIAGNOSIS_H
#define PASSFUZZ_TOOLS_PRINTDIAGNOSIS_H

#include "triage/SandboxedOracle.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// The lines that explain `diagnosis` to a person. `runLine` is the line of the
/// command that gave the passes, or 0.
void printDiagnosis(const CaseText &caseText, const Diagnosis &diagnosis,
                    raw_ostream &out, int runLine = 0);

/// The members that `replay --json` gives `diagnosis`.
void printDiagnosisFields(const CaseText &caseText, const Diagnosis &diagnosis,
                          llvm::json::OStream &out);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_PRINTDIAGNOSIS_H
