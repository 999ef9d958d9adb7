//===- OlderVersion.h - Telling regressions from old faults -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_OLDERVERSION_H
#define PASSFUZZ_TRIAGE_BLAME_OLDERVERSION_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// The tool of `--since`, if there is one.
class OlderVersion {
public:
  OlderVersion(const Toolchain &toolchain, StackNamer &namer);

  /// Whether it fails on `text` in the way that `verdict` says. It does not if
  /// it lacks the pass or cannot read the program.
  bool shares(CaseText text, Verdict verdict);

  /// The same for the text of a case file.
  bool sharesCase(StringRef file, Verdict verdict);

  /// Makes `diagnosis` an `agree` that says so, if it shares that finding.
  void dismiss(const CaseText &text, Diagnosis &diagnosis);

private:
  std::optional<SandboxedOracle> sandbox;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_OLDERVERSION_H
