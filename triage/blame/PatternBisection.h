//===- PatternBisection.h - Blame by switching patterns off -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_PATTERNBISECTION_H
#define PASSFUZZ_TRIAGE_BLAME_PATTERNBISECTION_H

#include "oracle/Oracle.h"
#include "triage/blame/Culprit.h"

namespace passfuzz {

/// Runs `call` on copies of `before` with only its first few tries of a rewrite
/// pattern, and names the one after which the program `isBroken`. Unlike
/// watching the rewrites, this works in an outside tool, and `isBroken` may run
/// passes of its own.
Culprit bisectPatterns(Oracle &oracle, const PassCall &call, ModuleOp before,
                       function_ref<bool(OwningModule)> isBroken);

/// The same for the pattern after which the pass fails.
Culprit bisectFailingPatterns(Oracle &oracle, const PassCall &call,
                              ModuleOp before);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_PATTERNBISECTION_H
