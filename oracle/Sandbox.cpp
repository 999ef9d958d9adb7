//===- Sandbox.cpp - A process that may die in our place ------------------===//

#include "oracle/Sandbox.h"

#include "llvm/Support/Signals.h"

#include <csignal>
#include <execinfo.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace passfuzz {

static void recordStack(void *cookie) {
  auto &progress = *static_cast<Progress *>(cookie);
  progress.stackDepth = backtrace(progress.stack, std::size(progress.stack));
}

void Sandbox::serve(int socket) {
  // Whatever a pass prints must not end up among our results.
  int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  // libFuzzer's handlers would take a death here for one of the fuzzer.
  llvm::sys::unregisterHandlers();
  for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGINT,
                     SIGTERM, SIGALRM})
    signal(number, SIG_DFL);
  recordStack(&*progress); // Loads the unwinder, which a signal handler cannot.
  llvm::sys::AddSignalHandler(recordStack, &*progress);

  while (std::optional<std::string> request = wire::receive(socket)) {
    progress->defined = false;
    progress->stackDepth = 0;
    std::string answer = service(*request);
    progress->enter(Phase::Harness);
    if (failed(wire::send(socket, answer)))
      return;
  }
}

Death Sandbox::bury(std::optional<Death::Cause> exceeded) {
  Death death{.phase = progress->phase,
              .pass = progress->pass,
              .lastPassUnderTest = progress->lastPassUnderTest,
              .underTest = progress->underTest,
              .defined = progress->defined};
  int status = child->finish();
  child.reset();
  progress->enter(Phase::Harness);
  death.cause =
      exceeded.value_or(WIFSIGNALED(status) ? Death::Signal : Death::Exit);
  switch (death.cause) {
  case Death::Signal:
    death.how = formatv("dies of SIG{0}", sigabbrev_np(WTERMSIG(status)));
    for (void *address : ArrayRef(progress->stack, progress->stackDepth))
      death.stack.push_back(reinterpret_cast<uintptr_t>(address));
    // Only someone else sends these, and they say nothing about a pass.
    if (llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP},
                           WTERMSIG(status)))
      death.phase = Phase::Harness;
    break;
  case Death::Exit:
    death.how = formatv("exits with status {0}", WEXITSTATUS(status));
    break;
  case Death::Time:
    death.how = "runs for more than " +
                absl::FormatDuration(isPass(death.phase) ? limits.passTime
                                                         : limits.harnessTime);
    break;
  case Death::Memory:
    death.how =
        formatv("takes more than {0} MiB of memory", limits.memory >> 20);
    break;
  }
  return death;
}

std::variant<std::string, Death> Sandbox::call(StringRef request) {
  if (!child || ++calls == callsPerContext) {
    calls = 0;
    child.reset();
    progress->enter(Phase::Harness);
    child.emplace([&](int socket) { serve(socket); });
  }
  if (failed(wire::send(child->socket(), request)))
    return bury(std::nullopt);

  constexpr int pollMilliseconds = 25;
  std::optional<uint32_t> serial;
  absl::Duration cpuAtStart, wallAtStart;
  size_t memoryAtStart = 0;
  for (pollfd answer{child->socket(), POLLIN};
       poll(&answer, 1, pollMilliseconds) <= 0;) {
    if (uint32_t now = progress->serial; now != serial) {
      serial = now;
      cpuAtStart = child->cpuTime();
      wallAtStart = monotonicTime();
      memoryAtStart = residentBytes(child->id());
    }
    // A pass that deadlocks uses no CPU, so the wall clock has a say as well.
    absl::Duration limit =
        isPass(progress->phase) ? limits.passTime : limits.harnessTime;
    if (child->cpuTime() - cpuAtStart > limit ||
        monotonicTime() - wallAtStart > 10 * limit + absl::Seconds(10))
      return bury(Death::Time);
    if (residentBytes(child->id()) > limits.memory) {
      Death death = bury(Death::Memory);
      // A pass is not to blame for what was taken before it began.
      if (memoryAtStart > limits.memory / 2)
        death.phase = Phase::Harness;
      return death;
    }
  }
  if (std::optional<std::string> answer = wire::receive(child->socket()))
    return std::move(*answer);
  return bury(std::nullopt);
}

} // namespace passfuzz
