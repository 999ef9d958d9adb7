//===- ForkServer.h - An outside tool that starts only once -----*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_FORKSERVER_H
#define PASSFUZZ_SUPPORT_PLATFORM_FORKSERVER_H

#include "support/Process.h"
#include "support/platform/ToolCoverage.h"

namespace passfuzz {

/// A tool that has been started with Preload.c, and forks for each run. Only
/// the process that made it may use it; it dies with that process.
class ForkServer {
public:
  /// `command` is the tool and the flags of every run. The error says why the
  /// server cannot attach.
  static absl::StatusOr<std::unique_ptr<ForkServer>>
  start(ArrayRef<std::string> command, bool withCoverage);
  ~ForkServer();

  /// `limit` is of CPU time. Gives nothing if the server is gone.
  std::optional<Finished> run(ArrayRef<std::string> flags, StringRef input,
                              absl::Duration limit,
                              function_ref<void(uint32_t)> onEdge);

  /// A path that the tool can write, and what its last run wrote there.
  static constexpr StringLiteral resultFile = PASSFUZZ_RESULT_FILE;
  std::string result() const { return files[Result].contents(); }

  pid_t id() const { return process->id(); }

private:
  ForkServer();
  [[noreturn]] void becomeTool(ArrayRef<std::string> command, StringRef library,
                               int socket) const;
  bool keepsItsStreams() const;

  /// Files in memory: the three standard streams, the flags, `state` and
  /// `resultFile`.
  enum { Input, Output, Errors, Flags, State, Result, FileCount };
  MemoryFile files[FileCount];
  ForkServerState *state;
  std::unique_ptr<Child> process;
  std::optional<ToolCoverage> coverage;
  pid_t owner;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_FORKSERVER_H
