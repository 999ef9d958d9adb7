//===- CrashGuard.h - Catching a fatal signal -------------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_SANDBOX_CRASHGUARD_H
#define PASSFUZZ_ORACLE_SANDBOX_CRASHGUARD_H

#include "oracle/sandbox/Sandbox.h"

namespace passfuzz {

/// Runs `body`, and gives 0 if it returns. On a fatal signal, `recovers` is
/// called in the handler. After a yes, this gives the signal's number: the
/// frames of `body` are gone without unwinding, and whatever it was using must
/// not be used again. After a no, the signal goes to an enclosing call, and at
/// last to the handler that the process had, such as libFuzzer's.
int catchFatalSignal(function_ref<void()> body, function_ref<bool()> recovers);

/// For a new fork, which will not return into the calls of `catchFatalSignal`
/// that it has inherited.
void dropInheritedGuards();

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
