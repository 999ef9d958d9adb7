//===- Culprit.h - The rewrite that breaks a program ------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_CULPRIT_H
#define PASSFUZZ_TRIAGE_CULPRIT_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Watches `runPass` rewrite `module`, and names the pattern or the folded op
/// after which `isBroken` first holds: "pattern ClampIsNoOp", "fold of
/// tosa.mul". Gives "" if the pass breaks it outside the greedy and walking
/// drivers.
std::string findCulprit(ModuleOp module, function_ref<bool(ModuleOp)> isBroken,
                        function_ref<void()> runPass);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_CULPRIT_H
