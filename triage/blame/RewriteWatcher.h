//===- RewriteWatcher.h - The rewrite that breaks a program -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_REWRITEWATCHER_H
#define PASSFUZZ_TRIAGE_BLAME_REWRITEWATCHER_H

#include "triage/blame/Culprit.h"

namespace passfuzz {

/// Watches `runPass` rewrite `module`, and names the pattern or the folded op
/// after which `isBroken` first holds. It is unknown if the pass breaks the
/// program outside the greedy and walking drivers.
///
/// `isBroken` also sees programs that do not verify.
Culprit findCulprit(ModuleOp module, function_ref<bool(ModuleOp)> isBroken,
                    function_ref<void()> runPass);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_REWRITEWATCHER_H
