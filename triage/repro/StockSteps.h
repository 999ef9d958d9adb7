//===- StockSteps.h - How stock tools run a reproducer ----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_STOCKSTEPS_H
#define PASSFUZZ_TRIAGE_REPRO_STOCKSTEPS_H

#include "triage/reduce/Reducer.h"
#include "triage/repro/ScriptParts.h"

#include <map>

namespace passfuzz {

/// What repro.sh, report.md and regression.mlir each spell in their own way.
///
/// The driver joins the program only once that is in the LLVM dialect. So the
/// passes see what they saw when the fault was found, and nothing more.
struct StockSteps {
  /// repro.mlir without the resources that say how to run it.
  std::string program;
  Pipeline stage, pipeline;
  /// The tool that runs `pipeline`, if it is not mlir-opt, and its flags.
  std::string optTool;
  std::vector<std::string> pluginFlags;

  /// From the stage to the LLVM dialect. Nothing for a side that cannot be run.
  std::optional<Pipeline> lowerWithout, lowerWith;
  /// The files that those pipelines name, by name.
  std::map<std::string, StringRef> schedules;
  /// show.mlir, and the passes that lower it.
  Driver driver;
  Pipeline lowerDriver;
  /// The dialects of attributes that a lowering leaves behind. mlir-runner
  /// cannot parse those.
  std::vector<std::string> leftoverDialects;
  int optLevel = 0;
  /// The runtime libraries that it needs beside the runner's.
  std::vector<std::string> libraries;
  /// Those of the user, if the program calls any.
  ArrayRef<SharedLibrary> sharedLibraries;
  /// If set, the faulty side alone is run, as C. Its lowering ends in what
  /// mlir-translate takes, and the driver is the C that follows the program.
  struct Translation {
    std::string flag, head;
    /// For clang, as shell words.
    std::string compilerFlags;
  };
  std::optional<Translation> translation;
  /// If not empty, what a report gives in place of all these steps, to show the
  /// pass's output and to run it: see ToolScript.h.
  std::string toolCommand, toolRuns;

  /// Whether stock tools can run the side on which `verdict` finds the fault.
  bool runs(Verdict verdict) const {
    return isWrongCode(verdict) &&
           (verdict == Verdict::Miscompile ? lowerWith : lowerWithout);
  }

  /// The name of the file that holds the driver.
  StringRef driverFile() const { return translation ? "show.c" : "show.mlir"; }

  /// Whether the program may hold ops that only a plugin knows.
  bool needsPluginsToRead() const;

  /// Shell commands, for a folder that holds repro.mlir and show.mlir. The
  /// first prints the IR after the passes, or else at the stage.
  std::string transformCommand(StringRef file, bool withPasses,
                               StringRef flags = "") const;
  /// The same for a pass that may die or spin, with `wrapper` before its tool.
  std::string failingCommand(StringRef file, const Twine &wrapper) const;
  /// Prints the program in the LLVM dialect. That side must have a lowering.
  std::string lowerCommand(StringRef file, bool withPasses) const;
  /// Arguments for sed that put the driver in `file` into a lowered program.
  std::string linkArguments(StringRef file) const;
  /// Links and runs the lowered program on standard input.
  std::string runCommand(StringRef separator, StringRef runnerLibraries) const;
};

/// For wrong code, it runs the passes of `saved` in this process.
StockSteps planStockSteps(const JudgedCase &saved, Oracle &oracle);

/// An extended regular expression for the bit patterns that `row` allows.
std::string allowedBitsRegex(const Row &row);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_STOCKSTEPS_H
