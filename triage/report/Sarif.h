//===- Sarif.h - Results for code scanning ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_SARIF_H
#define PASSFUZZ_TRIAGE_REPORT_SARIF_H

#include "triage/store/Finding.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

struct SarifResult {
  Verdict verdict;
  bool isDisputable = false;
  std::string message;
  /// The place that it points at.
  std::string file;
  int line = 1;
  /// The same for the same fault in every run.
  std::string id;
  int64_t occurrences = 1;
  /// If not empty, why it is suppressed.
  std::string justification;
  llvm::json::Object properties;
};

SarifResult sarifResultOf(const Finding &finding);

/// SARIF 2.1.0, with all that GitHub's code scanning requires.
std::string writeSarif(ArrayRef<SarifResult> results);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_SARIF_H
