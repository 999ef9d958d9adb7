//===- Command.h - What the subcommands share -------------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_COMMAND_H
#define PASSFUZZ_TOOLS_COMMAND_H

#include "oracle/Toolchain.h"

#include "absl/time/time.h"
#include "llvm/Support/CommandLine.h"

namespace passfuzz {

namespace cl = llvm::cl;

enum class Exit : int {
  NoFinding = 0,
  Finding = 1,
  BadInput = 2,
  NotJudged = 3,
  InternalError = 4
};

/// A subcommand. Its options are members, so that none is a global.
class Command {
public:
  Command(StringRef name, StringRef summary) : sub(name, summary) {}
  virtual ~Command() = default;

  /// An error is printed, and gives `Exit::BadInput`.
  virtual absl::StatusOr<Exit> run(Toolchain &toolchain) = 0;

  cl::SubCommand sub;
};

/// Each is defined in the file of its name.
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeReplayCommand();
std::unique_ptr<Command> makeReduceCommand();
std::unique_ptr<Command> makeGenCommand();
std::unique_ptr<Command> makeReportCommand();
std::unique_ptr<Command> makeCoverageCommand();
std::unique_ptr<Command> makeMarkCommand();
std::unique_ptr<Command> makeMergeCommand();
std::unique_ptr<Command> makePassesCommand();
std::unique_ptr<Command> makeCompletionCommand();

/// The options that say which passes run, and where.
class PassOptions {
public:
  explicit PassOptions(cl::SubCommand &sub);

  /// Loads the plugins, and fills in the members below.
  absl::Status apply(Toolchain &toolchain);

  /// Not resolved yet.
  std::optional<Pipeline> pipeline;
  std::optional<Stage> stage;
  /// Resolved.
  std::vector<Pipeline> lowerings;
  /// One for each `--analysis`, resolved. `pipeline` is then the first.
  std::vector<Pipeline> analyses;

private:
  absl::Status readAnalyses(const Toolchain &toolchain);

  cl::opt<std::string> passText, scheduleFile, stageName, optTool, since;
  cl::list<std::string> passPlugins, dialectPlugins, modelPlugins,
      loweringTexts, sharedLibraries, statedJobs, analysisNames;
  cl::opt<bool> allowUnregistered;
};

/// A pass that is in its own lowering would be compared with itself. So this
/// gives the lowerings that have none of `passes` or, if there is no such
/// lowering, the first one with those passes left out.
std::vector<Pipeline> withoutPasses(std::vector<Pipeline> lowerings,
                                    ArrayRef<PassCall> passes);

/// The value of `--time`.
absl::StatusOr<absl::Duration> parseTimeOption(const std::string &text);
/// The value of `--jobs`, which by default is the number of cores.
absl::StatusOr<int> parseJobsOption(const cl::opt<unsigned> &jobs);

/// Ends this process with `Exit::NotJudged`, if it still runs after `limit`.
void exitAfter(absl::Duration limit);

void printError(const absl::Status &status);
void printWarning(const Twine &message);
void printNote(const Twine &message);

/// `text` without the control characters that would steer a terminal.
std::string printable(StringRef text);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_COMMAND_H
