//===- OlderVersion.cpp - Telling regressions from old faults -------------===//

#include "triage/blame/OlderVersion.h"

#include "oracle/verdict/Excuses.h"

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
  if (shares(text, diagnosis.judgement.verdict))
    excuse(diagnosis.judgement,
           {Excuse::OlderVersion, sandbox->oracle().toolchain.version});
}

bool OlderVersion::sharesCase(StringRef file, Verdict verdict) {
  std::optional<CaseText> text =
      sandbox ? sandbox->readCase(file) : std::nullopt;
  return text && shares(*text, verdict);
}

} // namespace passfuzz
