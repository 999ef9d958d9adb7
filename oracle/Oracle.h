//===- Oracle.h - Judging a case, in this process ---------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_ORACLE_H
#define PASSFUZZ_ORACLE_ORACLE_H

#include "oracle/PassRunner.h"
#include "oracle/jit/Jit.h"
#include "oracle/verdict/Judgement.h"
#include "passfuzz/semantics/Inputs.h"
#include "support/CaseFile.h"

namespace passfuzz {

/// How much work a verdict is worth. The defaults spare none.
struct OracleOptions {
  Limits limits;
  /// What a compiled program may take beyond the interpreter's time for it.
  absl::Duration runTime = absl::Seconds(1);
  /// After each pass of a lowering, and not only at the stage.
  bool verifyLowering = true;
  /// Run no pass on a program that is not known to be defined.
  bool requireDefined = false;
  /// How many sets of inputs to draw, as long as the program is quick.
  int rounds = 16;
  /// Prefer a miscompile on one input to a wrong baseline on another, so that a
  /// fault of the lowering hides none of the pass.
  bool looksPastLowering = false;
  /// Where the interpreter has no doubts, compile the baseline only if the
  /// compiled program with the passes is not right.
  bool sparesBaseline = false;
  /// Two compiled runs that differ are a miscompile only if the interpreter has
  /// found the program defined.
  bool needsReference = false;
  /// Leave out the JIT even where the interpreter has doubts.
  bool onlyInterprets = false;
  /// Leave it out where the interpreter finds the passes wrong. Such a verdict
  /// is a guess: it takes the JIT to rule out a fault of the interpreter.
  bool trustsInterpreter = false;
  /// Run opaque ops as events, compare half-written results, and search for
  /// defined inputs and unusual sizes before the passes run.
  bool searchesInputs = true;
  /// What each search for an input that shows a fault of the passes may take.
  int64_t searchSteps = 30'000'000;
  /// Try buffer arguments that are one buffer.
  bool aliasesArguments = true;
  /// A fault of passfuzz's own lowering is no finding. The JIT runs only where
  /// the interpreter has doubts.
  bool judgesPassesOnly = false;
  /// Interpret a program once it is fully lowered, too, if it is compiled.
  bool interpretsLowered = true;
  /// By how many units in the last place a float result may miss the reference.
  int slack = 0;

  static OracleOptions forFuzzing() {
    return {.limits = Limits::forFuzzing(),
            .runTime = absl::Milliseconds(20),
            .verifyLowering = false,
            .rounds = 1,
            .looksPastLowering = true,
            .needsReference = true,
            .searchesInputs = false,
            .searchSteps = 100'000};
  }
};

/// What the cases that differ only in their passes under test have in common.
struct SharedWork {
  /// The program at its stage; null at first, and if that is the source.
  OwningModule staged;
  /// The baseline has run, and is right on every input.
  bool baselineIsRight = false;
  /// The `structuralHash` of each program that the passes have given.
  SmallVector<llvm::hash_code> results;
  /// Whether the last passes gave one that is not the stage's, nor seen before.
  bool lastResultIsNew = false;
};

/// What a caller can do to spare the oracle work on one case.
struct Shortcuts {
  /// Asked when the interpreter has found nothing wrong, and told whether the
  /// passes changed the program, and to one that `sharedWork` has not seen.
  function_ref<bool(bool changed)> worthCompiling;
  /// Asked in the same way, before `OracleOptions::searchSteps` are spent.
  function_ref<bool()> worthSearching;
  /// What `drawTrials` gives for the case's seed, with the limits of the
  /// `OracleOptions` and no change of rounding, if the caller has that already.
  ArrayRef<Trial> firstTrials;
  /// If set, it stands in for the passes under test.
  function_ref<std::optional<PassFailure>(OwningModule &)> transform;
  /// If set, it is used and brought up to date.
  SharedWork *sharedWork = nullptr;
};

/// A pass can take the process with it, so this lives in a `Sandbox` wherever a
/// crash has to become a verdict.
class Oracle {
public:
  Oracle(const Toolchain &toolchain, Progress &progress,
         std::unique_ptr<Jit> jit = std::make_unique<Jit>());

  /// The entry of `testCase` is public, if it has one, and its pipeline has
  /// been through `Toolchain::resolve`. The case is not changed.
  Judgement judge(const Case &testCase, const OracleOptions &options,
                  const Shortcuts &shortcuts = {});

  /// Whether a fault of passfuzz's own lowering is no finding. It says nothing
  /// of an outside tool, which may have long since fixed it.
  bool excusesLowering(const OracleOptions &options) const {
    return options.judgesPassesOnly || !toolchain.optTool.empty();
  }

  /// Lowers `module` to the LLVM dialect, noting each pass in `trail`.
  std::optional<PassFailure> lower(ModuleOp module, bool verify,
                                   Pipeline *trail = nullptr);

  /// Sets up every lowering pass now, so that forks need not each do it.
  void warmUp();

  MLIRContext &context() { return *ownContext; }
  PassRunner &passes() { return runner; }
  Jit &jit() { return *ownJit; }

  const Toolchain &toolchain;
  Progress &progress;
  /// If set, it is shown each program that the passes under test have changed.
  std::function<void(const Case &, ModuleOp before, ModuleOp after)> onChange;

private:
  std::unique_ptr<MLIRContext> ownContext;
  PassRunner runner;
  std::unique_ptr<Jit> ownJit;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_ORACLE_H
