//===- CrashGuard.cpp - A death without a sandbox -------------------------===//

#include "oracle/sandbox/CrashGuard.h"

#include <cstring>

namespace passfuzz {

Death deathAt(const Progress &progress, int signal) {
  Death death{.cause = Death::Signal,
              .code = signal,
              .phase = progress.phase,
              .pass = progress.pass,
              .lastPassUnderTest = progress.lastPassUnderTest,
              .underTest = progress.underTest,
              .defined = progress.defined};
  if (signal == 0)
    return death;
  death.how = formatv("dies of SIG{0}", sigabbrev_np(signal));
  for (void *address : ArrayRef(progress.stack, progress.stackDepth))
    if (address)
      death.stack.push_back(reinterpret_cast<uintptr_t>(address));
  return death;
}

std::optional<Death> runGuarded(Progress &progress, function_ref<void()> body,
                                function_ref<bool(const Progress &)> recovers) {
  progress.enter(Phase::Harness);
  progress.defined = false;
  int signal = catchFatalSignal(body, [&] { return recovers(progress); },
                                {progress.stack, &progress.stackDepth});
  return signal ? std::optional(deathAt(progress, signal)) : std::nullopt;
}

} // namespace passfuzz
