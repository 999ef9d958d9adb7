//===- LoweredBlame.h - Blame, seen through a user's lowering ---*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_LOWEREDBLAME_H
#define PASSFUZZ_TRIAGE_BLAME_LOWEREDBLAME_H

#include "triage/blame/Blame.h"

namespace passfuzz {

/// What `blameWrongCode` does for a case with lowerings.
Blame blameThroughLowering(Oracle &oracle, const Case &testCase,
                           const Judgement &judgement, const Limits &limits);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_LOWEREDBLAME_H
