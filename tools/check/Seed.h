//===- Seed.h - Cases that are made from a test -----------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_SEED_H
#define PASSFUZZ_TOOLS_CHECK_SEED_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// `text` with an entry that also returns the values which nothing uses.
/// Nothing if it has none, or cannot return them.
std::optional<CaseText> returnUnusedValues(CaseText text, MLIRContext &context);

/// The case file of `text`, with its large sizes made small where the program
/// still verifies. Empty if that is too long for a campaign.
std::string makeSeed(const CaseText &text, const Registry &registry);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_SEED_H
