//===- Progress.h - What a process was doing when it died -------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_PROGRESS_H
#define PASSFUZZ_ORACLE_PROGRESS_H

#include "support/Basics.h"

#include <atomic>

namespace passfuzz {

enum class Phase : uint8_t {
  /// passfuzz's own work, parsing included. A death here is never a finding.
  Harness,
  Pass,
  /// The verifier, on what a pass has left.
  Verifier,
  /// LLVM's translation and code generator, which are not under test.
  Codegen,
  RunWithout,
  RunWith,
};

/// Plain data, so that it can live in memory that outlasts its writer.
struct Progress {
  void enter(Phase next) {
    phase = next;
    ++serial;
  }
  void enterPass(StringRef name, bool isUnderTest) {
    *std::copy_n(name.begin(), std::min(name.size(), sizeof(pass) - 1), pass) =
        0;
    underTest = isUnderTest;
    if (underTest)
      llvm::copy(pass, lastPassUnderTest);
    enter(Phase::Pass);
  }

  std::atomic<Phase> phase = Phase::Harness;
  /// Counts the changes of phase, so that a watcher can time each one.
  std::atomic<uint32_t> serial = 0;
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

#endif // PASSFUZZ_ORACLE_PROGRESS_H
