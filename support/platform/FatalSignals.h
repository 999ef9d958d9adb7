//===- FatalSignals.h - Catching a fatal signal -----------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_FATALSIGNALS_H
#define PASSFUZZ_SUPPORT_PLATFORM_FATALSIGNALS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Where a handler leaves the stack of a signal.
struct StackRecord {
  MutableArrayRef<void *> frames;
  int *depth = nullptr;
};

/// Runs `body`, and gives 0 if it returns. On a fatal signal, `recovers` is
/// called in the handler. After a yes, this gives the signal's number: the
/// frames of `body` are gone without unwinding, and whatever it was using must
/// not be used again. After a no, the signal goes to an enclosing call, and at
/// last to the handler that the process had, such as libFuzzer's.
int catchFatalSignal(function_ref<void()> body, function_ref<bool()> recovers,
                     StackRecord record = {});

/// For a new fork, which will not return into the calls of `catchFatalSignal`
/// that it has inherited.
void dropInheritedGuards();

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_FATALSIGNALS_H
