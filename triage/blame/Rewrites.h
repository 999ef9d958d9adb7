//===- Rewrites.h - The rewrite that breaks a program -----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_REWRITES_H
#define PASSFUZZ_TRIAGE_BLAME_REWRITES_H

#include "oracle/Oracle.h"
#include "oracle/outside/PatternTries.h"
#include "triage/blame/Culprit.h"

namespace passfuzz {

struct Rewrite {
  Culprit culprit;
  /// If the culprit left IR that does not verify, and later rewrites made a
  /// broken program of that: the verifier's rule.
  Culprit brokenRule;
};

/// `action` is an `ApplyPatternAction`.
PatternTry tryOf(const tracing::Action &action);
Culprit culpritOf(const PatternTry &one);

/// Watches `runPass` rewrite `module`, and names the pattern or the folded op
/// after which `isBroken` first holds. It is unknown if the pass breaks the
/// program outside the greedy and walking drivers.
///
/// `isBroken` also sees programs that do not verify.
Rewrite watchRewrites(ModuleOp module, function_ref<bool(ModuleOp)> isBroken,
                      Progress &progress, function_ref<void()> runPass);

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

#endif // PASSFUZZ_TRIAGE_BLAME_REWRITES_H
