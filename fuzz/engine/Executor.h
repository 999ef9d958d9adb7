//===- Executor.h - Where cases are made and judged -------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_ENGINE_EXECUTOR_H
#define PASSFUZZ_FUZZ_ENGINE_EXECUTOR_H

#include "fuzz/cases/SmallWriter.h"
#include "fuzz/engine/Screener.h"
#include "fuzz/feedback/PatternTracer.h"
#include "fuzz/feedback/ToolTracer.h"
#include "triage/SandboxedOracle.h"

#include <set>

namespace passfuzz {

/// What became of a case.
struct Outcome {
  /// False if it is no case of the plan.
  bool ran = false;
  /// Without its input and results.
  Diagnosis diagnosis;
  /// These are empty if the process died.
  PatternTrace patterns;
  size_t target = 0;
  Pipeline pipeline;
  /// The passes gave a program that they gave for none of its variants.
  bool hasNewResult = false;
  /// They changed it, and did more than erase dead ops.
  bool hadWork = false;
  /// Its pairs of ops that no program before it had.
  std::vector<small::OpPair> pairs;
  /// See `Coverage::opsNamedAt`, for the edges that it is the first to reach.
  std::vector<std::string> namedOps;
  /// In the program as written.
  int ops = 0;
  /// It uses one of `ExecutorOptions::ownDialects`.
  bool hasOwnDialect = false;
};
inline auto fieldsOf(Outcome &o) {
  return std::tie(o.ran, o.diagnosis, o.patterns, o.target, o.pipeline,
                  o.hasNewResult, o.hadWork, o.pairs, o.namedOps, o.ops,
                  o.hasOwnDialect);
}

/// A death in passfuzz's own code.
struct InternalError {
  /// One line that is the same for the same fault.
  std::string title;
  /// The stack, and what the process wrote to standard error.
  std::string details;
  /// The case, or the program from which a case was being made.
  std::string text;
};
inline auto fieldsOf(InternalError &e) {
  return std::tie(e.title, e.details, e.text);
}

struct ExecutorOptions {
  /// If set, the work is done in this process and not in a sandbox, and this
  /// says whether to come back from a fatal signal: see `runGuarded`.
  std::function<bool(const Progress &)> recovers;
  /// Give each sandbox the same addresses in every run.
  bool repeatable = false;
  /// New edges make cases of drafts and of small programs.
  bool guided = true;
  /// Small programs in which this fires become cases.
  Watch focus;
  /// Use the JIT only on doubt, on new coverage and on a sample.
  bool screen = false;
  /// Of every compiled run. Nothing to optimize only a sample of them.
  std::optional<int> jitOptLevel;
  std::set<std::string> ownDialects;
  /// Its cases come from lit tests: see `OracleOptions::searchesInputs`.
  bool editsTests = false;
  /// If set, the log that it shares with other workers.
  small::PairLog *pairs = nullptr;
  /// Asked before any pass runs on a case. If it gives a diagnosis, none does.
  std::function<std::optional<Diagnosis>(const TargetedCase &)> judgesFirst;
};

/// The part of a fuzzer that touches MLIR.
class Executor {
public:
  Executor(const Toolchain &toolchain, const Plan &plan,
           ExecutorOptions options);

  CaseReply makeCase(CaseRequest request);
  /// A replay was compiled when it joined the corpus, and is only interpreted.
  Outcome run(StringRef text, const Watch &watch = {}, bool isReplay = false);

  /// Runs the passes of any case, be it of the plan or not, for its edges and
  /// its patterns alone. A program that names no passes gets `setup`.
  Outcome measure(StringRef text, const Watch &watch = {},
                  const std::optional<Setup> &setup = std::nullopt);

  /// That of the last call, if it had one.
  std::optional<InternalError> takeInternalError() {
    return std::exchange(internalError, {});
  }

  /// A pass that is known to hang gets less time for each case.
  void expectHangs(StringRef pass, bool hangs);

  /// Whether an outside tool has to start anew for each run.
  bool needsBatches();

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

private:
  /// Shared with the sandbox.
  struct SharedState {
    EdgeTrace trace;
    char passKey[128];
    std::bitset<EdgeTrace::edgeLimit> seen;
    Screener::State screened;
    small::PairLog pairs;
    /// A rewrite has gone wrong while the last case was made.
    bool hasAbandoned = false;
    /// The request has killed a process before, so `draft` keeps the program
    /// that is being made.
    bool isRetry = false;
    CaseBuffer draft;
  };

  std::variant<std::string, Death> call(StringRef request);
  std::string serve(StringRef request);
  CaseReply reportDeath(const Death &death, const CaseRequest &request);
  Outcome runJob(StringRef request, StringRef text);
  Diagnosis diagnose(const Death &death, StringRef text, StringRef activity);
  Outcome runHere(StringRef text, Watch watch, bool isReplay);
  Outcome measureHere(StringRef text, Watch watch, std::optional<Setup> setup);
  CaseReply makeHere(CaseRequest request);
  PatternTrace endTrace();
  bool hasNewEdge() const;
  void runAheadHere(ArrayRef<std::string> texts);
  void renewOracle();

  const Toolchain &toolchain;
  const Plan &plan;
  ExecutorOptions options;
  Coverage coverage;
  StackNamer stackNamer;
  Shared<SharedState> shared;
  small::PairLog &pairs = options.pairs ? *options.pairs : shared->pairs;
  Shared<Progress> progress;
  std::optional<Oracle> oracle;
  /// One for cases, and one for small programs, whose traces go unreported.
  std::optional<PatternTracer> tracer, smallTracer;
  std::optional<Screener> screener;
  std::optional<SmallWriter> smallWriter;
  ToolTracer toolTracer;
  int callsOnOracle = 0;
  /// Of the last change that the passes made.
  bool wasOnlyErasing = false;
  std::optional<InternalError> internalError;
  /// The last case made or run. Most often it is the next to run, or to get a
  /// variant.
  struct {
    std::string text;
    std::optional<TargetedCase> parsed;
    bool hasRun = false;
  } current;
  /// The second is for `smallWriter` alone.
  std::optional<Sandbox> sandbox, writerSandbox;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_ENGINE_EXECUTOR_H
