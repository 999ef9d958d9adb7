//===- UserLowering.h - Judging through a user's lowering -*- C++
//-*-===//

#ifndef PASSFUZZ_ORACLE_USERLOWERING_H
#define PASSFUZZ_ORACLE_USERLOWERING_H

#include "oracle/Oracle.h"

namespace passfuzz {

/// Replaces `module` by its upstream form. After a failure it is null.
std::optional<PassFailure>
lowerToUpstream(Oracle &oracle, const Pipeline &lowering, OwningModule &module);

/// What `Oracle::judge` does for a case with lowerings. The first stands in for
/// the meaning of the user's ops, before the passes and after them. If the
/// passes are cleared, each other lowering is compared with it.
Judgement judgeThroughLowering(Oracle &oracle, const Case &testCase,
                               OracleOptions options,
                               const Shortcuts &shortcuts);

/// Whether `judgement` says that two of the user's lowerings differ. Its `pass`
/// is then the pipeline of the later one.
inline bool loweringsDiffer(const Judgement &judgement) {
  return judgement.verdict == Verdict::Lowering && judgement.passIsUnderTest;
}

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_USERLOWERING_H
