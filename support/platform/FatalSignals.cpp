//===- FatalSignals.cpp - Catching a fatal signal -------------------------===//

#include "support/platform/FatalSignals.h"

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
  /// It is kept here, since a guard may be overwritten with the stack.
  StackRecord record;
  struct sigaction displaced[NSIG];
  stack_t displacedStack;
  /// Endless recursion leaves no room on the ordinary stack.
  char stack[1 << 20];
};

} // namespace

// A signal handler takes no context.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static Handlers handlers;

static void recordStack(StackRecord record) {
  // The unwinder may die on a smashed stack, and its first frames still count.
  std::ranges::fill(record.frames, nullptr);
  *record.depth = record.frames.size();
  *record.depth = backtrace(record.frames.data(), record.frames.size());
}

static void onSignal(int number, siginfo_t *info, void *) {
  if (handlers.record.depth)
    recordStack(handlers.record);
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

int catchFatalSignal(function_ref<void()> body, function_ref<bool()> recovers,
                     StackRecord record) {
  // This loads the unwinder, which a handler cannot.
  if (record.depth)
    backtrace(record.frames.data(), 1);
  llvm::SaveAndRestore outer(handlers.record,
                             record.depth ? record : handlers.record);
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
  handlers.record = {};
}

} // namespace passfuzz
