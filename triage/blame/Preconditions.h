//===- Preconditions.h - Rules that an input breaks -------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_PRECONDITIONS_H
#define PASSFUZZ_TRIAGE_BLAME_PRECONDITIONS_H

#include "oracle/Oracle.h"

namespace passfuzz {

/// Turns a miscompile into a decline if, on the deciding input, the schedule of
/// `testCase` breaks a precondition of one of its steps.
void excuseBrokenPrecondition(Oracle &oracle, const Case &testCase,
                              const Limits &limits, Judgement &judgement);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_PRECONDITIONS_H
