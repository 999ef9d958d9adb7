//===- OlderVersion.cpp - Telling regressions from old faults -------------===//

#include "triage/blame/OlderVersion.h"

namespace passfuzz {

OlderVersion::OlderVersion(const Toolchain &toolchain, StackNamer &namer) {
  if (toolchain.older)
    sandbox.emplace(*toolchain.older, namer);
}

bool OlderVersion::shares(CaseText text, Verdict verdict) {
  if (!sandbox || !isFinding(verdict))
    return false;
  text.screen = true;
  Verdict old = sandbox->diagnose(text).judgement.verdict;
  // The interpreter alone may miss what the JIT shows.
  if (!isFinding(old) && isWrongCode(verdict)) {
    text.screen = false;
    old = sandbox->diagnose(text).judgement.verdict;
  }
  // Whether broken IR ends a tool is a matter of chance.
  return isFinding(old) && isWrongCode(old) == isWrongCode(verdict);
}

void OlderVersion::dismiss(const CaseText &text, Diagnosis &diagnosis) {
  Judgement &judgement = diagnosis.judgement;
  if (!shares(text, judgement.verdict))
    return;
  judgement.reason = formatv("no regression: MLIR {0} has this {1} too: {2}",
                             sandbox->oracle().toolchain.version,
                             nameOf(judgement.verdict), judgement.reason);
  judgement.verdict = Verdict::Agree;
}

bool OlderVersion::sharesCase(StringRef file, Verdict verdict) {
  ProgramSummary summary =
      sandbox ? sandbox->summarize(file, "case") : ProgramSummary();
  return summary.setup && !summary.entries.empty() &&
         shares({file.str(), "case", summary.entries.front(), *summary.setup},
                verdict);
}

} // namespace passfuzz
