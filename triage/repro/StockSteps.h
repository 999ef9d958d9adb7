//===- StockSteps.h - How stock tools run a reproducer ----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_STOCKSTEPS_H
#define PASSFUZZ_TRIAGE_REPRO_STOCKSTEPS_H

#include "oracle/jit/SharedLibraries.h"
#include "triage/SandboxedOracle.h"
#include "triage/repro/Driver.h"

#include <map>

namespace passfuzz {

/// Fills fresh memory and overwrites freed memory, so that reading either shows
/// every time.
constexpr StringLiteral heapSettings =
    "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90";

/// The steps that repro.sh, report.md and regression.mlir all take.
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
  /// Programs go to the tool and come back in the generic form, since a newer
  /// MLIR has another custom syntax.
  bool crossesInGenericForm = false;

  /// How the program gets to a run, without the passes under test or with them.
  struct Side {
    /// What the tool runs, a user's lowering included, and what mlir-opt does.
    Pipeline own, lowering;
  };
  /// Nothing for a side that cannot be run.
  std::optional<Side> without, with;
  bool faultIsWith = false;
  /// What the commands read beside the program, by name: the driver, schedules
  /// that lower some ops, and a @main for what a user's lowering gives.
  std::map<std::string, std::string> files;
  /// What the driver prints, and the passes that lower it.
  std::vector<Row> rows;
  Pipeline lowerDriver;
  /// The dialects of attributes that a lowering leaves behind. mlir-runner
  /// cannot parse those.
  std::vector<std::string> leftoverDialects;
  int optLevel = 0;
  /// The runtime libraries that it needs beside the runner's.
  std::vector<std::string> libraries;
  /// Those of the user, if the program may call any.
  ArrayRef<SharedLibrary> sharedLibraries;
  /// If not empty, the faulty side alone is run, as C: the flags of
  /// mlir-translate and of clang.
  std::string translationFlag, compilerFlags;

  /// The program has a user's ops, or ones that the tool spells otherwise. So
  /// the tool may not read it, as `passfuzz replay` does.
  bool isForeign = false;
  /// Nothing but that shows its fault.
  bool needsReplay = false;

  /// The side that has the fault, if it is wrong code that stock tools can run.
  const std::optional<Side> &faulty() const {
    return faultIsWith ? with : without;
  }
};

/// Steps that show wrong code need `runs`: the passes of `saved` then run in
/// this process.
StockSteps planStockSteps(const JudgedCase &saved, Oracle &oracle, bool runs);

/// Spells steps as shell commands. The members are shell words or their starts,
/// and by default suit a folder that holds repro.mlir and the other files.
struct Commands {
  explicit Commands(const StockSteps &steps);

  /// Prints the program at the stage.
  std::string stage() const;
  /// Runs `passes` in the tool, on `input` or else on standard input.
  std::string test(ArrayRef<PassCall> passes, StringRef input = "") const;
  /// Prints the IR after the passes under test, or after `passes`.
  std::string transform() const { return transform(steps.pipeline); }
  std::string transform(ArrayRef<PassCall> passes) const;
  /// The same for a pass that may die or spin, with `wrapper` before its tool.
  std::string transformUnder(const Twine &wrapper) const;
  /// Prints the program in the LLVM dialect, or in one that translates to C.
  std::string lower(const StockSteps::Side &side) const;
  /// Adds the driver to what `lower` prints, and runs `entry` of that.
  std::string link() const;
  std::string execute(StringRef entry = "show") const;
  std::string linkAndExecute() const;
  /// Judges the program with passfuzz, whose executable is `passfuzz`.
  std::string replay(StringRef passfuzz = "passfuzz") const;

  const StockSteps &steps;
  std::string file = "repro.mlir", tool;
  /// Before the name of a stock tool, and before that of one of `steps.files`.
  std::string bin, folder;
  /// The folder of MLIR's libraries, and the runner's own in it.
  std::string lib, runnerLibraries;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_STOCKSTEPS_H
