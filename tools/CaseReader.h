//===- CaseReader.h - From a user's file to its cases -----------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CASEREADER_H
#define PASSFUZZ_TOOLS_CASEREADER_H

#include "tools/Command.h"
#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// What `replay` and `reduce` share: making cases of a user's files.
class CaseReader {
public:
  explicit CaseReader(cl::SubCommand &sub);

  /// Loads the plugins, and checks `--pass`.
  absl::Status apply(Toolchain &toolchain);

  /// A case for each entry function of each program in the file `path`.
  /// Notes go to standard error. A program that cannot be read is reported to
  /// `onError`, and does not stop the others.
  std::vector<CaseText> read(StringRef path, SandboxedOracle &sandbox,
                             function_ref<void(const absl::Status &)> onError);

private:
  absl::StatusOr<Setup> setupFor(StringRef name, const ProgramSummary &summary,
                                 Oracle &oracle) const;

  PassOptions passes;
  cl::opt<std::string> entry;
  cl::opt<uint64_t> seed;
  cl::opt<unsigned> inputs, jitOptLevel, limitScale;
};

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CASEREADER_H
