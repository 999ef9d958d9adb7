//===- Narrowing.h - The contract of a pass that narrows --------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_NARROWING_H
#define PASSFUZZ_ORACLE_VERDICT_NARROWING_H

#include "oracle/verdict/Observations.h"
#include "passfuzz/Case.h"

namespace passfuzz {

/// Drops from `seen` each input that is outside the contract of a
/// `NarrowingPass` of `testCase`, or breaks a `PassAssumption`. If that leaves
/// none, `noInputs` says so.
void dropInputsThatDoNotFit(const Case &testCase, const Limits &limits,
                            Observations &seen);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_NARROWING_H
