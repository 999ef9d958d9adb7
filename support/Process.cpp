//===- Process.cpp - Child processes and clocks ---------------------------===//

#include "support/Process.h"

#include "support/Source.h"

#include "absl/time/clock.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace passfuzz {

void exitWithError(const Twine &message) {
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(), "passfuzz") << message << "\n";
  _exit(2);
}

MemoryFile::MemoryFile() {
  constexpr int lowestNumber = 256;
  int first = memfd_create("passfuzz", MFD_CLOEXEC);
  if ((file = fcntl(first, F_DUPFD_CLOEXEC, lowestNumber)) < 0)
    exitWithError("cannot create a file in memory: " + llvm::sys::StrError());
  close(first);
}

MemoryFile::~MemoryFile() { close(file); }

void MemoryFile::refill(StringRef contents) const {
  if (ftruncate(file, 0) != 0 || pwrite(file, contents.data(), contents.size(),
                                        0) != ssize_t(contents.size()))
    exitWithError("cannot write to a file in memory: " + llvm::sys::StrError());
  lseek(file, 0, SEEK_SET);
}

std::string MemoryFile::contents() const {
  std::string text(std::clamp<off_t>(lseek(file, 0, SEEK_END), 0, maxFileSize),
                   0);
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
  return text;
}

void takeChildrenAlong() {
  setpgid(0, 0);
  pid_t leader = getpid();
  sigset_t none, term;
  sigemptyset(&none);
  sigemptyset(&term);
  sigaddset(&term, SIGTERM);
  sigprocmask(SIG_SETMASK, &term, nullptr);
  // SIGKILL cannot be caught, so it takes a second process to see the end.
  if (fork() == 0) {
    close_range(0, ~0U, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    while (getppid() == leader)
      sigwaitinfo(&term, nullptr);
    kill(0, SIGKILL);
  }
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

Finished runCommand(ArrayRef<std::string> command, StringRef input,
                    absl::Duration limit) {
  llvm::ErrorOr<std::string> program =
      llvm::sys::findProgramByName(command.front());
  if (!program)
    return {.status = -1, .errors = command.front() + " is not on PATH"};
  std::vector<const char *> words;
  for (const std::string &word : command)
    words.push_back(word.c_str());
  words.push_back(nullptr);
  MemoryFile streams[3];
  streams[STDIN_FILENO].refill(input);

  Child child([&](int) {
    for (auto [number, stream] : llvm::enumerate(streams))
      dup2(stream.number(), number);
    takeChildrenAlong();
    execv(program->c_str(), const_cast<char *const *>(words.data()));
    perror(program->c_str());
    _exit(127);
  });
  bool timedOut = !child.endsWithin(limit);
  kill(-child.id(), SIGKILL);
  int status = child.finish();
  // As a shell has it, 126 and 127 mean that the program could not start.
  bool hasRun = WIFEXITED(status) && WEXITSTATUS(status) != 126 &&
                WEXITSTATUS(status) != 127;
  return {hasRun ? WEXITSTATUS(status) : -1, timedOut,
          streams[STDOUT_FILENO].contents(), streams[STDERR_FILENO].contents()};
}

Child::Child(function_ref<void(int socket)> body) {
  int sockets[2];
  pid_t parent = getpid();
  llvm::outs().flush();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 ||
      (pid = fork()) < 0)
    exitWithError("cannot start a process: " + llvm::sys::StrError());
  close(sockets[pid == 0 ? 0 : 1]);
  channel = sockets[0];
  if (pid != 0)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A pass may call `exit`. libFuzzer's handler would change the status, and
  // leave a file.
  on_exit([](int status, void *) { _exit(status); }, nullptr);
  if (getppid() == parent)
    body(sockets[1]);
  _exit(0);
}

Child::~Child() {
  finish();
  close(channel);
}

bool Child::endsWithin(absl::Duration limit) const {
  absl::Duration start = monotonicTime();
  for (siginfo_t dead{};
       waitid(P_PID, pid, &dead, WEXITED | WNOHANG | WNOWAIT) == 0 &&
       dead.si_pid == 0;) {
    absl::Duration waited = monotonicTime() - start;
    if (waited > limit)
      return false;
    absl::SleepFor(std::clamp(waited / 16, absl::Microseconds(500),
                              absl::Milliseconds(25)));
  }
  return true;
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
