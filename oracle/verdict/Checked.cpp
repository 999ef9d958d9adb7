//===- Checked.cpp - Whether a verdict vouches for a pass -----------------===//

#include "oracle/verdict/Checked.h"

namespace passfuzz {

std::optional<std::string> whyNotChecked(const Judgement &judgement) {
  if (isFinding(judgement.verdict))
    return std::nullopt;
  if (judgement.verdict != Verdict::Agree)
    return judgement.reason;
  for (const Omission &omission : judgement.omissions)
    if (omission.check == Omission::Definedness ||
        omission.check == Omission::Values ||
        (omission.check == Omission::Refinement && !judgement.ranWith))
      return omission.describe();
  return std::nullopt;
}

} // namespace passfuzz
