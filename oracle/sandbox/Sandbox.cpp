//===- Sandbox.cpp - A process that may die in our place ------------------===//

#include "oracle/sandbox/Sandbox.h"

#include "oracle/sandbox/CrashGuard.h"

#include "llvm/Support/Signals.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace passfuzz {

Sandbox::Sandbox(Shared<Progress> &progress, SandboxLimits limits,
                 Service service)
    : limits(limits), progress(progress), service(std::move(service)),
      errorFile(memfd_create("errors", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  // It cannot grow, so a pass that prints without end fills no memory.
  // A limit on the size of files holds for this one too.
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  off_t size = std::min<rlim_t>(64 << 10, limit.rlim_cur);
  if (errorFile < 0 || ftruncate(errorFile, size) != 0 ||
      fcntl(errorFile, F_ADD_SEALS, F_SEAL_GROW) != 0)
    exitWithError("cannot create a file in memory");
}

Sandbox::~Sandbox() { close(errorFile); }

void Sandbox::serve(int socket) {
  // Whatever a pass prints must not end up among our results.
  int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(errorFile, STDERR_FILENO);
  rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  // libFuzzer's handlers would take a death here for one of the fuzzer.
  llvm::sys::unregisterHandlers();
  for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGINT,
                     SIGTERM, SIGALRM})
    signal(number, SIG_DFL);
  dropInheritedGuards();
  if (onFork)
    onFork();

  auto serveAll = [&] {
    while (std::optional<std::string> request = wire::receive(socket)) {
      progress->defined = false;
      progress->stackDepth = 0;
      lseek(errorFile, 0, SEEK_SET);
      std::string reply = service(*request);
      progress->enter(Phase::Harness);
      if (failed(wire::send(socket, reply)))
        return;
    }
  };
  // The guard only records the stack: a new fork is the safer way back.
  runGuarded(*progress, serveAll, [](const Progress &) { return false; });
}

absl::Duration Sandbox::timeLimit(Phase phase, StringRef pass) const {
  if (phase == Phase::Codegen)
    return limits.codegenTime;
  if (!isPass(phase))
    return limits.harnessTime;
  return hangingPasses.contains(pass) ? limits.passTime / 8 : limits.passTime;
}

Death Sandbox::reap(std::optional<Death::Cause> exceeded) {
  int status = child->finish();
  child.reset();
  Death death = deathAt(
      *progress, !exceeded && WIFSIGNALED(status) ? WTERMSIG(status) : 0);
  progress->enter(Phase::Harness);
  // The fork shared our offset into the file.
  death.errors.resize(lseek(errorFile, 0, SEEK_CUR));
  if (pread(errorFile, death.errors.data(), death.errors.size(), 0) < 0)
    death.errors.clear();
  death.cause =
      exceeded.value_or(WIFSIGNALED(status) ? Death::Signal : Death::Exit);
  switch (death.cause) {
  case Death::Signal:
    // Only someone else sends these, and they say nothing about a pass.
    if (llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP}, death.code))
      death.cause = Death::Interference;
    break;
  case Death::Exit:
    death.code = WEXITSTATUS(status);
    death.how = formatv("exits with status {0}", death.code);
    break;
  case Death::Time:
    death.how = "runs for more than " +
                absl::FormatDuration(timeLimit(death.phase, death.pass));
    break;
  case Death::Memory:
    death.how =
        formatv("takes more than {0} MiB of memory", limits.memory >> 20);
    break;
  case Death::Interference:
    llvm_unreachable("no limit, and no status, says so by itself");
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
    return reap(std::nullopt);

  constexpr int pollMilliseconds = 25;
  std::optional<uint32_t> serial;
  absl::Duration cpuAtStart, wallAtStart;
  absl::Duration deadline = monotonicTime() + limits.requestTime;
  size_t memoryAtStart = 0;
  for (pollfd reply{child->socket(), POLLIN};
       poll(&reply, 1, pollMilliseconds) <= 0;) {
    if (uint32_t now = progress->serial; now != serial) {
      serial = now;
      cpuAtStart = child->cpuTime();
      wallAtStart = monotonicTime();
      memoryAtStart = residentBytes(child->id());
    }
    // A pass that deadlocks uses no CPU, so the wall clock has a say as well.
    absl::Duration limit = timeLimit(progress->phase, progress->pass);
    if (child->cpuTime() - cpuAtStart > limit ||
        monotonicTime() - wallAtStart > 10 * limit + absl::Seconds(10))
      return reap(Death::Time);
    // No one phase is to blame for the time of them all.
    if (monotonicTime() > deadline) {
      Death death = reap(Death::Time);
      death.cause = Death::Interference;
      death.how = "takes more than " + absl::FormatDuration(limits.requestTime);
      return death;
    }
    if (residentBytes(child->id()) > limits.memory) {
      Death death = reap(Death::Memory);
      // A pass is not to blame for what was taken before it began.
      if (memoryAtStart > limits.memory / 2)
        death.cause = Death::Interference;
      return death;
    }
  }
  if (std::optional<std::string> reply = wire::receive(child->socket()))
    return std::move(*reply);
  return reap(std::nullopt);
}

} // namespace passfuzz
