//===- Progress.h - What a process was doing when it died -------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_SANDBOX_PROGRESS_H
#define PASSFUZZ_ORACLE_SANDBOX_PROGRESS_H

#include "support/Process.h"

#include <array>
#include <atomic>

namespace passfuzz {

enum class Phase : uint8_t {
  // passfuzz's own work. A death here is an internal error.
  Harness,
  Generation,
  Interpreter,
  // MLIR's parser and LLVM's code generator, which are not under test.
  Parser,
  Codegen,

  PassUnderTest,
  LoweringPass,
  /// The verifier, on what a pass has left.
  Verifier,
  RunWithout,
  RunWith,
};
/// As a campaign stores them.
constexpr StringLiteral phaseNames[] = {
    "harness", "breeding", "interpreter", "parser",      "codegen",
    "pass",    "lowering", "verifier",    "run_without", "run_with"};

inline bool isPass(Phase phase) {
  return phase == Phase::PassUnderTest || phase == Phase::LoweringPass;
}

/// Plain data, so that it can live in memory that outlasts its writer.
struct Progress {
  void enter(Phase next) {
    absl::Duration now = monotonicTime();
    if (serial > 0)
      spent[size_t(phase.load())] += now - since;
    since = now;
    phase = next;
    ++serial;
  }
  void enterPass(StringRef name, bool isUnderTest) {
    *std::copy_n(name.begin(), std::min(name.size(), sizeof(pass) - 1), pass) =
        0;
    underTest = isUnderTest;
    if (underTest)
      llvm::copy(pass, lastPassUnderTest);
    enter(underTest ? Phase::PassUnderTest : Phase::LoweringPass);
  }

  std::atomic<Phase> phase = Phase::Harness;
  /// Counts the changes of phase, so that a watcher can time each one.
  std::atomic<uint32_t> serial = 0;
  /// The time in each phase so far, and when the present one began.
  std::array<absl::Duration, std::size(phaseNames)> spent = {};
  absl::Duration since;
  /// The last pass to start.
  char pass[128] = "", lastPassUnderTest[128] = "";
  bool underTest = false;
  /// The program has been found defined on some input.
  bool defined = false;
  /// Return addresses, innermost first, after a fatal signal.
  void *stack[48] = {};
  int stackDepth = 0;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_SANDBOX_PROGRESS_H
