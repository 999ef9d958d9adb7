//===- OptCommand.h - What a test has an opt tool do ------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_OPTCOMMAND_H
#define PASSFUZZ_SUPPORT_OPTCOMMAND_H

#include "passfuzz/support/Pipeline.h"
#include "support/LitFile.h"

namespace passfuzz {

/// The way of one program through one or more runs of an opt tool.
struct OptCommand {
  /// The RUN line, or the line of a report.
  CommandLine source;
  /// The last opt tool that it runs, as the line names it.
  std::string tool;
  /// If not empty, why there is no transformation to judge.
  std::string whySkipped;
  /// If not empty, why its pipeline cannot be read.
  std::string error;

  /// The file of the program; empty if it is the test itself.
  std::string input;
  /// Not resolved. It takes any flag that mlir-opt lacks for a pass.
  Pipeline pipeline;
  /// The files of `transform-preload-library`, which is not in `pipeline`.
  std::vector<std::string> libraries;
  /// What stands between the programs of the file; empty if it is one program.
  std::string splitMarker;
  bool allowsUnregisteredDialects = false;
};

/// At least one for each RUN line of `text`, the contents of the file `path`.
/// In a bug report, one for each command that runs a pass.
std::vector<OptCommand> findOptCommands(StringRef text, StringRef path);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_OPTCOMMAND_H
