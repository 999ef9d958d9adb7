//===- Process.cpp - Child processes and clocks ---------------------------===//

#include "support/Process.h"

#include "support/Files.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fstream>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace passfuzz {

Finished runCommand(ArrayRef<std::string> command, StringRef input,
                    absl::Duration limit) {
  ScratchFolder folder;
  std::string in = folder / "in", out = folder / "out", err = folder / "err";
  llvm::ErrorOr<std::string> program =
      llvm::sys::findProgramByName(command.front());
  if (!program)
    return {.status = -1, .errors = command.front() + " is not on PATH"};
  if (absl::Status written = writeFile(in, input); !written.ok())
    return {.status = -1, .errors = messageOf(written)};

  std::string failure;
  int status = llvm::sys::ExecuteAndWait(
      *program, SmallVector<StringRef>(command.begin(), command.end()),
      std::nullopt, {StringRef(in), StringRef(out), StringRef(err)},
      absl::ToInt64Seconds(absl::Ceil(limit, absl::Seconds(1))),
      /*MemoryLimit=*/0, &failure);
  return {status, StringRef(failure).contains("timed out"),
          readFile(out).value_or(""), readFile(err).value_or("") + failure};
}

Child::Child(function_ref<void(int socket)> body) {
  int sockets[2];
  pid_t parent = getpid();
  llvm::outs().flush();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 ||
      (pid = fork()) < 0)
    llvm::report_fatal_error(
        Twine("cannot start a process: ") + llvm::sys::StrError(), false);
  close(sockets[pid == 0 ? 0 : 1]);
  channel = sockets[0];
  if (pid != 0)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent)
    body(sockets[1]);
  _exit(0);
}

Child::~Child() {
  finish();
  close(channel);
}

int Child::finish() {
  if (!status) {
    kill(pid, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, pid, &status.emplace(), 0);
  }
  return *status;
}

static absl::Duration readClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return absl::DurationFromTimespec(time);
}

absl::Duration Child::cpuTime() const {
  clockid_t clock;
  return clock_getcpuclockid(pid, &clock) == 0 ? readClock(clock)
                                               : absl::ZeroDuration();
}

size_t residentBytes(pid_t process) {
  size_t mapped = 0, resident = 0;
  std::ifstream(formatv("/proc/{0}/statm", process).str()) >> mapped >>
      resident;
  return resident * getpagesize();
}

absl::Duration monotonicTime() { return readClock(CLOCK_MONOTONIC); }

} // namespace passfuzz
