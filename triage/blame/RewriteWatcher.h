//===- RewriteWatcher.h - The rewrite that breaks a program -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_REWRITEWATCHER_H
#define PASSFUZZ_TRIAGE_BLAME_REWRITEWATCHER_H

#include "triage/blame/Culprit.h"

namespace passfuzz {

struct Rewrite {
  Culprit culprit;
  /// If the culprit left IR that does not verify, and later rewrites made a
  /// broken program of that: the verifier's rule.
  Culprit brokenRule;
};

/// Watches `runPass` rewrite `module`, and names the pattern or the folded op
/// after which `isBroken` first holds. It is unknown if the pass breaks the
/// program outside the greedy and walking drivers.
///
/// `isBroken` also sees programs that do not verify.
Rewrite watchRewrites(ModuleOp module, function_ref<bool(ModuleOp)> isBroken,
                      function_ref<void()> runPass);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_REWRITEWATCHER_H
