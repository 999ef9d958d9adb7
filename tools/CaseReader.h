//===- CaseReader.h - From a user's file to its cases -----------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CASEREADER_H
#define PASSFUZZ_TOOLS_CASEREADER_H

#include "tools/Command.h"
#include "tools/UserFile.h"
#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// What `replay`, `reduce` and `check` share: making cases of a user's files.
/// Notes go to standard error.
class CaseReader {
public:
  explicit CaseReader(cl::SubCommand &sub);

  /// Loads the plugins, and checks `--pass`.
  absl::Status apply(Toolchain &toolchain);
  const PassOptions &passOptions() const { return passes; }
  uint64_t seedOption() const { return seed; }
  std::optional<int> jitOptLevelOption() const {
    return jitOptLevel.getNumOccurrences() ? std::optional<int>(jitOptLevel)
                                           : std::nullopt;
  }

  /// The commands of `file` that count. If the options or the file's own
  /// resources name the passes, that is a single one with no line.
  std::vector<OptCommand> commandsOf(const UserFile &file) const;

  /// Sets `toolchain` and its `sandbox` up for `command`, and gives `command`
  /// with its pipeline resolved. The error starts with `name`.
  absl::StatusOr<OptCommand> prepare(OptCommand command, StringRef name,
                                     Toolchain &toolchain,
                                     SandboxedOracle &sandbox) const;

  /// A case for each entry function of `program`, under the command that was
  /// last prepared. They must be judged before the next program is read: a
  /// named type stays in the sandbox, and the next may define it otherwise.
  /// `functions` gets the names of all functions.
  absl::StatusOr<std::vector<CaseText>>
  readProgram(std::string program, StringRef name, const OptCommand &command,
              SandboxedOracle &sandbox,
              std::vector<std::string> *functions = nullptr) const;

  /// Calls `visit` with each case of the file `path`, and with the line of its
  /// command or 0, until it fails. What cannot be read is reported to
  /// `onError`, and does not stop the rest.
  void read(StringRef path, Toolchain &toolchain, SandboxedOracle &sandbox,
            function_ref<LogicalResult(const CaseText &, int runLine)> visit,
            function_ref<void(const absl::Status &)> onError) const;

private:
  absl::StatusOr<Setup> setupFor(StringRef name, const ProgramSummary &summary,
                                 const OptCommand &command,
                                 Oracle &oracle) const;
  OracleOptions oracleOptions() const;

  PassOptions passes;
  cl::opt<std::string> entry;
  cl::opt<uint64_t> seed;
  cl::opt<unsigned> inputs, jitOptLevel, limitScale;
};

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CASEREADER_H
