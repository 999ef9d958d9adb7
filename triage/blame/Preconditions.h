//===- Preconditions.h - Rules that an input breaks -------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_PRECONDITIONS_H
#define PASSFUZZ_TRIAGE_BLAME_PRECONDITIONS_H

#include "oracle/Oracle.h"
#include "oracle/verdict/Excuses.h"

namespace passfuzz {

/// The first precondition of one of its steps that the schedule of `testCase`
/// breaks on the deciding input of a miscompile.
std::optional<Excuse> findBrokenPrecondition(Oracle &oracle,
                                             const Case &testCase,
                                             const Limits &limits,
                                             const Judgement &judgement);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_PRECONDITIONS_H
