//===- Checked.h - Whether a verdict vouches for a pass ---------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_CHECKED_H
#define PASSFUZZ_ORACLE_VERDICT_CHECKED_H

#include "oracle/verdict/Judgement.h"

namespace passfuzz {

/// Nothing if `judgement` is a finding, or an `agree` that would have been a
/// finding had the passes been wrong. Otherwise what stood in the way.
std::optional<std::string> whyNotChecked(const Judgement &judgement);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_CHECKED_H
