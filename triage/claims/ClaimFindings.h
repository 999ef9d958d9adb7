//===- ClaimFindings.h - The findings of analyses ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_CLAIMS_CLAIMFINDINGS_H
#define PASSFUZZ_TRIAGE_CLAIMS_CLAIMFINDINGS_H

#include "triage/SandboxedOracle.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// Writes the script, the report and the regression test of `files`, the
/// finding of an analysis that has been reduced to `reduced` and saved as
/// `saved`. `filesOf` gives those of a pass's finding.
void writeClaimFiles(SandboxedOracle &sandbox, const JudgedCase &reduced,
                     const JudgedCase &saved, FindingFiles &files,
                     function_ref<FindingFiles(const JudgedCase &)> filesOf);

/// The false claims that the pass which is blamed for `reduced`, which is wrong
/// code, may have believed: one for each analysis at most.
std::vector<Diagnosis> findFalseClaims(SandboxedOracle &sandbox,
                                       const JudgedCase &reduced);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_CLAIMS_CLAIMFINDINGS_H
