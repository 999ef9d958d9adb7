//===- Sandbox.h - A process that may die in our place ----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_SANDBOX_SANDBOX_H
#define PASSFUZZ_ORACLE_SANDBOX_SANDBOX_H

#include "oracle/sandbox/Progress.h"

#include "support/Process.h"
#include "support/Wire.h"
#include "llvm/ADT/StringSet.h"

#include <variant>

namespace passfuzz {

/// An MLIRContext never frees, so whatever holds one retires after this many
/// calls.
constexpr int callsPerContext = 2000;

struct SandboxLimits {
  /// CPU time, so that a busy machine makes no pass look hung.
  absl::Duration passTime = absl::Seconds(10);
  absl::Duration harnessTime = absl::Seconds(60);
  size_t memory = size_t(3) << 30;
  absl::Duration codegenTime = absl::Seconds(10);
  /// For all the phases of one request together, on the wall clock.
  absl::Duration requestTime = absl::Minutes(5);
};

/// How a sandbox's process ended before it replied.
struct Death {
  enum Cause : uint8_t {
    Signal,
    Exit,
    Time,
    Memory,
    /// Something that says nothing about the phase, such as a user's `kill`.
    Interference,
  };
  Cause cause;
  /// The number of the signal, or the exit status.
  int code = 0;
  /// "dies of SIGSEGV", "runs for more than 10s".
  std::string how;
  Phase phase;
  std::string pass, lastPassUnderTest;
  bool underTest, defined;
  /// The addresses are valid in every fork of this program.
  std::vector<uintptr_t> stack;
  /// The start of what it wrote to standard error during the last request.
  std::string errors;
};

/// Serves requests in a long-lived fork, and forks again when that one dies. A
/// new fork starts from this process's state, so the parent should warm up what
/// is slow to make, and run no pass under test itself.
class Sandbox {
public:
  /// Runs in the fork.
  using Service = std::function<std::string(StringRef request)>;

  /// `service` reports to `progress`.
  Sandbox(Shared<Progress> &progress, SandboxLimits limits, Service service);
  Sandbox(const Sandbox &) = delete;
  ~Sandbox();

  std::variant<std::string, Death> call(StringRef request);

  /// The next call gets a fresh process.
  void restart() { child.reset(); }

  SandboxLimits limits;
  /// These get an eighth of the time of other passes.
  llvm::StringSet<> hangingPasses;
  /// If set, it runs in each new fork.
  std::function<void()> onFork;

private:
  absl::Duration timeLimit(Phase phase, StringRef pass) const;
  void serve(int socket);
  Death reap(std::optional<Death::Cause> exceeded);

  Shared<Progress> &progress;
  Service service;
  std::optional<Child> child;
  int calls = 0;
  /// A file in memory that is the fork's standard error.
  int errorFile;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_SANDBOX_SANDBOX_H
