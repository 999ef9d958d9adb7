//===- Script.h - repro.sh: showing a fault with stock tools ----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_SCRIPT_H
#define PASSFUZZ_TRIAGE_SCRIPT_H

#include "triage/Reducer.h"

namespace passfuzz {

struct Script {
  /// Runs the repro.mlir beside it with mlir-opt and mlir-runner alone. Exits 1
  /// while the fault shows, 0 when it does not, and 2 when it could not run.
  std::string text;
  /// The same steps as bare commands, for a bug report.
  std::string commands;
  /// The show.mlir that those commands need, if they run the program.
  std::string driver;
};

/// `judged` has been through `bakeInput`. Runs its passes in this process,
/// unless they are known to fail.
Script writeScript(const JudgedCase &judged, Oracle &oracle);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_SCRIPT_H
