//===- Executor.h - Where cases are made and judged -------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_EXECUTOR_H
#define PASSFUZZ_FUZZ_EXECUTOR_H

#include "fuzz/CaseFactory.h"
#include "fuzz/Coverage.h"
#include "triage/SandboxedOracle.h"

#include <bitset>

namespace passfuzz {

/// What became of a case.
struct Outcome {
  /// False if it is no case of the plan, or was skipped.
  bool ran = false;
  /// Without its input and results.
  Diagnosis diagnosis;
};
inline auto fieldsOf(Outcome &o) { return std::tie(o.ran, o.diagnosis); }

struct ExecutorOptions {
  /// Do the work in a sandbox, so that a pass's death is a verdict. Otherwise
  /// it is the death of this process.
  bool isolated = true;
  /// Use the JIT only on doubt, on new coverage and on a sample.
  bool screen = false;
  /// Whether to leave a case alone, asked before any pass runs on it.
  std::function<bool(const TargetedCase &)> skips;
};

/// The part of a fuzzer that touches MLIR.
class Executor {
public:
  Executor(const Toolchain &toolchain, const Plan &plan,
           ExecutorOptions options);

  CaseReply makeCase(const CaseRequest &request);
  Outcome run(StringRef text);

  /// Tells of cases that are about to be run, so that an outside tool can take
  /// them all at once.
  void runAhead(const std::vector<std::string> &texts);

  /// Of the last `run`, even if it died: the edges, and the name of the pass
  /// under test (`sequencesKey` for several).
  ArrayRef<uint32_t> edges() const { return shared->trace.edges(); }
  StringRef passKey() const { return shared->passKey; }

  /// Counts `edges()` as seen, and says whether any was new.
  bool absorbEdges();

  /// The time in each phase since the last call.
  auto takePhaseTimes() {
    progress->enter(Phase::Harness);
    return std::exchange(progress->spent, {});
  }

  StackNamer &namer() { return stackNamer; }
  Progress &currentProgress() { return *progress; }

private:
  /// Shared with the sandbox.
  struct SharedState {
    EdgeTrace trace;
    char passKey[128];
    std::bitset<EdgeTrace::edgeLimit> seen;
  };

  std::variant<std::string, Death> call(StringRef request);
  std::string serve(StringRef request);
  Outcome runHere(StringRef text);
  void runAheadHere(ArrayRef<std::string> texts);
  void renewOracle();

  const Toolchain &toolchain;
  const Plan &plan;
  ExecutorOptions options;
  Coverage coverage;
  StackNamer stackNamer;
  Shared<SharedState> shared;
  Shared<Progress> progress;
  std::optional<Oracle> oracle;
  int callsOnOracle = 0;
  /// The last case made, which is most often the next case to run.
  struct {
    std::string text;
    std::optional<TargetedCase> parsed;
  } lastMade;
  std::optional<Sandbox> sandbox;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_EXECUTOR_H
