//===- CrashGuard.cpp - Outliving a fatal signal without a fork -----------===//

#include "fuzz/CrashGuard.h"

#include <execinfo.h>

namespace passfuzz {

constexpr int fatalSignals[] = {SIGSEGV, SIGBUS, SIGABRT,
                                SIGILL,  SIGFPE, SIGTRAP};

// A signal handler takes no context.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static CrashGuard *installedGuard;

CrashGuard::CrashGuard(Filter filter)
    : filter(std::move(filter)), handlerStack(1 << 20) {
  installedGuard = this;
  void *frame;
  backtrace(&frame, 1); // Loads the unwinder, which a signal handler cannot.
  // Endless recursion leaves no room on the ordinary stack.
  stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, &displacedStack);
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int number : fatalSignals)
    sigaction(number, &action, &displaced[number]);
}

CrashGuard::~CrashGuard() {
  for (int number : fatalSignals)
    sigaction(number, &displaced[number], nullptr);
  sigaltstack(&displacedStack, nullptr);
  installedGuard = nullptr;
}

void CrashGuard::onSignal(int number, siginfo_t *info, void *) {
  CrashGuard &self = *installedGuard;
  if (Progress *progress = std::exchange(self.watched, nullptr);
      progress && self.filter(*progress)) {
    progress->stackDepth =
        backtrace(progress->stack, std::size(progress->stack));
    siglongjmp(self.landing, number);
  }
  // On return a faulting instruction faults again, and so the next handler sees
  // it as it was. Other signals have to be sent again.
  sigaction(number, &self.displaced[number], nullptr);
  if (info->si_code <= 0 || number == SIGTRAP)
    raise(number);
}

std::optional<Death> CrashGuard::run(Progress &progress,
                                     function_ref<void()> body) {
  progress.enter(Phase::Harness);
  progress.defined = false;
  int number = sigsetjmp(landing, /*savemask=*/1);
  if (number == 0) {
    watched = &progress;
    body();
    watched = nullptr;
    return std::nullopt;
  }
  Death death{.cause = Death::Signal,
              .code = number,
              .how = formatv("dies of SIG{0}", sigabbrev_np(number)),
              .phase = progress.phase,
              .pass = progress.pass,
              .lastPassUnderTest = progress.lastPassUnderTest,
              .underTest = progress.underTest,
              .defined = progress.defined};
  for (void *address : ArrayRef(progress.stack, progress.stackDepth))
    death.stack.push_back(reinterpret_cast<uintptr_t>(address));
  return death;
}

} // namespace passfuzz
