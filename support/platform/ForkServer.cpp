//===- ForkServer.cpp - An outside tool that starts only once -------------===//

#include "support/platform/ForkServer.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace passfuzz {

constexpr absl::Duration startTime = absl::Seconds(30);
constexpr size_t mostMemory = size_t(3) << 30;

/// As LLVM reads a response file.
static std::string quoteFlags(ArrayRef<std::string> flags) {
  std::string text;
  for (StringRef flag : flags) {
    for (char c : flag)
      (text += llvm::isAlnum(c) ? "" : "\\") += c;
    text += '\n';
  }
  return text;
}

static bool isReadable(int socket, absl::Duration patience) {
  pollfd request{socket, POLLIN};
  return poll(&request, 1, absl::ToInt64Milliseconds(patience)) > 0;
}

static std::optional<int32_t> receiveNumber(int socket) {
  int32_t number;
  if (llvm::sys::RetryAfterSignal(-1, recv, socket, &number, sizeof(number),
                                  MSG_WAITALL) != sizeof(number))
    return std::nullopt;
  return number;
}

static std::string findLibrary() {
  std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  SmallString<128> path;
  (void)llvm::sys::fs::real_path(
      joinPath(llvm::sys::path::parent_path(executable),
               "../lib/passfuzz/ForkServer.so"),
      path);
  return std::string(path);
}

ForkServer::ForkServer() : owner(getpid()) {
  void *memory = ftruncate(files[State].number(), sizeof(*state)) == 0
                     ? mmap(nullptr, sizeof(*state), PROT_READ | PROT_WRITE,
                            MAP_SHARED, files[State].number(), 0)
                     : MAP_FAILED;
  state =
      memory == MAP_FAILED ? nullptr : static_cast<ForkServerState *>(memory);
}

ForkServer::~ForkServer() {
  if (owner != getpid())
    (void)process.release();
  if (state)
    munmap(state, sizeof(*state));
}

void ForkServer::becomeTool(ArrayRef<std::string> command, StringRef library,
                            int socket) const {
  dup2(fcntl(socket, F_DUPFD_CLOEXEC, PASSFUZZ_RESULT_FD + 1),
       PASSFUZZ_SOCKET_FD);
  constexpr int numbers[] = {STDIN_FILENO,      STDOUT_FILENO,
                             STDERR_FILENO,     PASSFUZZ_FLAGS_FD,
                             PASSFUZZ_STATE_FD, PASSFUZZ_RESULT_FD};
  for (auto [file, number] : llvm::zip_equal(files, numbers))
    dup2(file.number(), number);
  takeChildrenAlong();
  rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  auto prepend = [](const char *variable, const Twine &value) {
    const char *old = getenv(variable);
    setenv(variable,
           (value + (old ? ":" : "") + (old ? old : "")).str().c_str(),
           /*replace=*/1);
  };
  prepend("LD_PRELOAD", library);
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  // Otherwise each run would look up the same symbols again. A plugin may leave
  // some undefined that it never calls.
  if (llvm::none_of(command,
                    [](StringRef word) { return word.contains("-plugin"); }))
    setenv("LD_BIND_NOW", "1", /*replace=*/0);

  std::vector<const char *> words;
  for (const std::string &word : command)
    words.push_back(word.c_str());
  words.insert(words.end(), {"@" PASSFUZZ_FLAGS_FILE, nullptr});
  execv(words.front(), const_cast<char *const *>(words.data()));
  _exit(1);
}

/// A script around the tool that filters its input or output would be bypassed.
bool ForkServer::keepsItsStreams() const {
  return llvm::all_of(ArrayRef({Input, Output, Errors}), [&](int stream) {
    return llvm::sys::fs::equivalent(
        formatv("/proc/{0}/fd/{1}", id(), stream),
        formatv("/proc/self/fd/{0}", files[stream].number()));
  });
}

absl::StatusOr<std::unique_ptr<ForkServer>>
ForkServer::start(ArrayRef<std::string> command, bool withCoverage) {
  std::string library = findLibrary();
  if (library.empty() ||
      StringRef(library).find_first_of(" :") != StringRef::npos)
    return badInput("lib/passfuzz/ForkServer.so is missing, or its path holds "
                    "a space or a colon");
  std::unique_ptr<ForkServer> server(new ForkServer);
  if (!server->state)
    return badInput("no file can be made in memory");
  server->process = std::make_unique<Child>(
      [&](int socket) { server->becomeTool(command, library, socket); });

  int socket = server->process->socket();
  std::optional<int32_t> greeter =
      isReadable(socket, startTime) ? receiveNumber(socket) : std::nullopt;
  if (!greeter)
    return badInput("it is linked statically, or reads its options otherwise "
                    "than mlir-opt does");
  if (*greeter != server->id() || !server->keepsItsStreams())
    return badInput("it is a script that does more than exec the real tool");
  if (withCoverage)
    server->coverage.emplace(server->id(), *server->state);
  return server;
}

static absl::Duration cpuTimeOf(pid_t process) {
  clockid_t clock;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0)
    clock_gettime(clock, &time);
  return absl::DurationFromTimespec(time);
}

std::optional<Finished> ForkServer::run(ArrayRef<std::string> flags,
                                        StringRef input, absl::Duration limit,
                                        function_ref<void(uint32_t)> onEdge) {
  // An answer that was meant for another process would be taken for ours.
  if (std::exchange(state->isAsked, true))
    return std::nullopt;
  files[Input].refill(input);
  files[Output].refill("");
  files[Errors].refill("");
  files[Result].refill("");
  files[Flags].refill(quoteFlags(flags));
  int socket = process->socket();
  if (send(socket, "", 1, MSG_NOSIGNAL) != 1)
    return std::nullopt;

  bool timedOut = false;
  // A tool that deadlocks uses no CPU, so the wall clock has a say as well.
  absl::Duration deadline = monotonicTime() + 4 * limit + absl::Seconds(5);
  // The fork may have served other requests.
  absl::Duration spentBefore = absl::InfiniteDuration();
  while (!isReadable(socket, absl::Milliseconds(25))) {
    pid_t child = state->child;
    if (!child)
      continue;
    absl::Duration spent = cpuTimeOf(child);
    spentBefore = std::min(spentBefore, spent);
    if (spent - spentBefore > limit || residentBytes(child) > mostMemory ||
        monotonicTime() > deadline)
      timedOut |= kill(child, SIGKILL) == 0;
  }
  std::optional<int32_t> status = receiveNumber(socket);
  if (!status)
    return std::nullopt;
  state->isAsked = false;
  if (coverage)
    coverage->collect(onEdge);
  return Finished{WIFEXITED(*status) ? WEXITSTATUS(*status) : -1, timedOut,
                  files[Output].contents(), files[Errors].contents()};
}

} // namespace passfuzz
