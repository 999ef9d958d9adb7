//===- CrashGuard.h - Outliving a fatal signal without a fork ---*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CRASHGUARD_H
#define PASSFUZZ_FUZZ_CRASHGUARD_H

#include "oracle/Sandbox.h"

#include <csetjmp>
#include <csignal>

namespace passfuzz {

/// Stands in for a `Sandbox` where no child process is allowed. It is the
/// weaker of the two: it limits neither time nor memory, and it cannot undo
/// harm to the heap.
///
/// There may be one at a time. Make it after libFuzzer has installed its signal
/// handlers, which libFuzzer does only where it finds none.
class CrashGuard {
public:
  /// Says whether to come back from a death. It runs in a signal handler. After
  /// a no, the signal goes to the sanitizer or to libFuzzer.
  using Filter = std::function<bool(const Progress &)>;

  explicit CrashGuard(Filter filter);
  CrashGuard(const CrashGuard &) = delete;
  ~CrashGuard();

  /// Runs `body`, which reports to `progress`. After a death its frames are
  /// gone without unwinding, and whatever it was using must not be used again.
  std::optional<Death> run(Progress &progress, function_ref<void()> body);

private:
  static void onSignal(int number, siginfo_t *info, void *context);

  Filter filter;
  /// Null outside `run`.
  Progress *watched = nullptr;
  sigjmp_buf landing;
  struct sigaction displaced[NSIG];
  std::vector<char> handlerStack;
  stack_t displacedStack;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CRASHGUARD_H
