//===- ClaimCheck.h - Judging the case of an analysis -----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_CLAIMS_CLAIMCHECK_H
#define PASSFUZZ_ORACLE_CLAIMS_CLAIMCHECK_H

#include "oracle/Oracle.h"
#include "passfuzz/Analysis.h"

namespace passfuzz {

/// What `Oracle::judge` does for a case whose pipeline ends in an analysis.
Judgement judgeClaims(Oracle &oracle, const Case &testCase,
                      const OracleOptions &options, const Shortcuts &shortcuts);

/// What a reproducer can show of a false claim.
struct Exhibits {
  /// It has its program, and its pattern has its line number.
  std::optional<Demonstration> demonstration;
  /// The program at the analysis's stage, for the passes that believe it.
  std::string exposed;
};

/// Judges `testCase` again, in this process. Nothing unless it is unsound.
std::optional<Exhibits> exhibitFalseClaim(Oracle &oracle, const Case &testCase,
                                          const OracleOptions &options);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_CLAIMS_CLAIMCHECK_H
