//===- Grouping.h - One id for one cause ------------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_GROUPING_H
#define PASSFUZZ_TRIAGE_GROUP_GROUPING_H

#include "triage/SandboxedOracle.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// The pass that runs every fold and canonicalization pattern. A fault in one
/// of those is filed under it, whichever pass met it.
constexpr StringLiteral sharedRewritesPass = "canonicalize";

/// The id of a reduced case whose essence is `traits`. The same cause gives the
/// same id in every campaign and every release.
std::string idOf(const Diagnosis &diagnosis, const Traits &traits);

/// `diagnosis` with the verifier's rule in place of the rewrite that breaks it,
/// which is how stored findings of invalid IR may be grouped.
Diagnosis byRuleAlone(Diagnosis diagnosis);

/// The sites under which the cause of `diagnosis` may be filed, its own first.
std::vector<std::string> possibleSites(const Diagnosis &diagnosis);

/// Whether `stored`, which has the id or the site of `byRuleAlone(diagnosis)`,
/// can have the same cause. Many rewrites may break one rule.
bool mayShareCause(const Finding &stored, const Diagnosis &diagnosis);

/// Whether `stored` may have the cause of `finding` though their ids differ: it
/// has the same culprit, or, for wrong code with none, the same pass or traits.
bool resembles(const Finding &finding, const Finding &stored);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_GROUPING_H
