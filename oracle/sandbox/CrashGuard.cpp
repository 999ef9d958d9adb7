//===- CrashGuard.cpp - Catching a fatal signal ---------------------------===//

#include "oracle/sandbox/CrashGuard.h"

#include "llvm/Support/SaveAndRestore.h"

#include <csetjmp>
#include <csignal>
#include <execinfo.h>

namespace passfuzz {
namespace {

constexpr int fatalSignals[] = {SIGSEGV, SIGBUS, SIGABRT,
                                SIGILL,  SIGFPE, SIGTRAP};

/// A call of `catchFatalSignal` that is in progress.
struct Guard {
  function_ref<bool()> recovers;
  Guard *outer;
  sigjmp_buf landing;
};

struct Handlers {
  void install();
  void restore();

  Guard *innermost;
  /// Where to record the stack. A guard may be overwritten with the stack.
  Progress *progress;
  struct sigaction displaced[NSIG];
  stack_t displacedStack;
  /// Endless recursion leaves no room on the ordinary stack.
  char stack[1 << 20];
};

} // namespace

// A signal handler takes no context.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static Handlers handlers;

static void recordStack(Progress &progress) {
  // The unwinder may die on a smashed stack, and its first frames still count.
  std::ranges::fill(progress.stack, nullptr);
  progress.stackDepth = std::size(progress.stack);
  progress.stackDepth = backtrace(progress.stack, std::size(progress.stack));
}

static void onSignal(int number, siginfo_t *info, void *) {
  if (handlers.progress)
    recordStack(*handlers.progress);
  for (Guard *guard = std::exchange(handlers.innermost, nullptr); guard;
       guard = guard->outer)
    if (guard->recovers())
      siglongjmp(guard->landing, number);
  // On return a faulting instruction faults again, and so the next handler sees
  // it as it was. Other signals have to be sent again.
  sigaction(number, &handlers.displaced[number], nullptr);
  if (info->si_code <= 0 || number == SIGTRAP)
    raise(number);
}

void Handlers::install() {
  stack_t own{.ss_sp = stack, .ss_size = sizeof(stack)};
  sigaltstack(&own, &displacedStack);
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int number : fatalSignals)
    sigaction(number, &action, &displaced[number]);
}

void Handlers::restore() {
  for (int number : fatalSignals)
    sigaction(number, &displaced[number], nullptr);
  sigaltstack(&displacedStack, nullptr);
}

int catchFatalSignal(function_ref<void()> body, function_ref<bool()> recovers) {
  Guard guard{recovers, handlers.innermost};
  if (!guard.outer)
    handlers.install();
  int number = sigsetjmp(guard.landing, /*savemask=*/1);
  if (number == 0) {
    handlers.innermost = &guard;
    body();
  }
  handlers.innermost = guard.outer;
  if (!guard.outer)
    handlers.restore();
  return number;
}

void dropInheritedGuards() {
  handlers.innermost = nullptr;
  handlers.progress = nullptr;
}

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
  backtrace(progress.stack, 1); // Loads the unwinder, which a handler cannot.
  progress.enter(Phase::Harness);
  progress.defined = false;
  llvm::SaveAndRestore record(handlers.progress, &progress);
  int signal = catchFatalSignal(body, [&] { return recovers(progress); });
  return signal ? std::optional(deathAt(progress, signal)) : std::nullopt;
}

} // namespace passfuzz
