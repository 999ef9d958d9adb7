//===- ToolCoverage.h - Feedback from a tool as it was built ----*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_TOOLCOVERAGE_H
#define PASSFUZZ_SUPPORT_PLATFORM_TOOLCOVERAGE_H

#include "passfuzz/support/Basics.h"
#include "support/platform/Protocol.h"

#include <sys/types.h>

namespace passfuzz {

/// A file that a process has mapped, and where its first byte is.
struct MappedFile {
  std::string path;
  uint64_t start;
};

/// The executable of `process` and those of its libraries that use MLIR.
std::vector<MappedFile> findMlirBinaries(pid_t process);

/// Tells a fork server what to watch. A binary with SanitizerCoverage's
/// counters gives every edge of every run. Any other, on x86-64, gets
/// breakpoints, which give a block only the first time that it is reached: at
/// first one on each function, and once that has run, one on each of its
/// blocks.
class ToolCoverage {
public:
  ToolCoverage(pid_t server, ForkServerState &state);
  ~ToolCoverage();

  /// Call after each run. An edge has the same number in every process.
  void collect(function_ref<void(uint32_t)> onEdge);

private:
  struct Watched;

  void watch(const MappedFile &file);
  void want(uint64_t address);

  ForkServerState &state;
  std::vector<Watched> files;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_TOOLCOVERAGE_H
