//===- CrashGuard.h - A death without a sandbox -----------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_SANDBOX_CRASHGUARD_H
#define PASSFUZZ_ORACLE_SANDBOX_CRASHGUARD_H

#include "oracle/sandbox/Sandbox.h"
#include "support/platform/FatalSignals.h"

namespace passfuzz {

/// Runs `body`, which reports to `progress`, and leaves the stack of a fatal
/// signal there. Where no child process is allowed, this stands in for a
/// `Sandbox`, though it limits neither time nor memory and cannot undo harm to
/// the heap.
std::optional<Death> runGuarded(Progress &progress, function_ref<void()> body,
                                function_ref<bool(const Progress &)> recovers);

/// The death of what reported to `progress`, by `signal` if that is not 0.
Death deathAt(const Progress &progress, int signal);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_SANDBOX_CRASHGUARD_H
