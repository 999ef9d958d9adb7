//===- SameCause.h - Whether two findings have one cause --------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_SAMECAUSE_H
#define PASSFUZZ_TRIAGE_GROUP_SAMECAUSE_H

#include "triage/reduce/Reducer.h"
#include "triage/store/Finding.h"

/// Like names or like programs may be chance, and a wrong join hides a bug. So
/// these go by what the passes make of the programs.
namespace passfuzz {

/// Whether `reduced` fails in code that the pass of `other` runs too.
bool sharesCode(SandboxedOracle &sandbox, const JudgedCase &reduced,
                const Finding &other);

/// For two findings of wrong code in one pass, with no culprit: whether they
/// change the same attributes and no more, or differ only in what the rewrite
/// ignores, which is the element type or the ops around it. `finding` describes
/// `reduced`.
bool isVariantOf(SandboxedOracle &sandbox, const JudgedCase &reduced,
                 const Finding &finding, const Finding &other);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_SAMECAUSE_H
