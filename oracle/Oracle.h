//===- Oracle.h - Judging a case, in this process ---------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_ORACLE_H
#define PASSFUZZ_ORACLE_ORACLE_H

#include "oracle/Jit.h"
#include "oracle/Judgement.h"
#include "oracle/PassRunner.h"
#include "passfuzz/semantics/Inputs.h"
#include "support/CaseFile.h"

namespace passfuzz {

/// A case, parsed. The oracle does not change it.
struct Subject {
  ModuleOp module;
  /// Public. Null if there is no function to run: the passes can still crash.
  func::FuncOp entry;
  /// Its pipeline has been through `Toolchain::resolve`.
  Setup setup;
  /// The one input to judge it on, in place of those that its seed gives.
  std::optional<Input> input;
  /// What `drawTrials` gives for its seed, with the limits of the
  /// `OracleOptions` and no change of rounding, if the caller has that already.
  ArrayRef<Trial> firstTrials;
};

/// How much work a verdict is worth. The defaults spare none.
struct OracleOptions {
  Limits limits;
  /// What a compiled program may take beyond the interpreter's time for it.
  absl::Duration runTime = absl::Seconds(1);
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

  static OracleOptions forFuzzing() {
    return {Limits::forFuzzing(),      absl::Milliseconds(20),
            /*verifyLowering=*/false,  /*requireDefined=*/false, /*rounds=*/1,
            /*looksPastLowering=*/true};
  }
};

/// A pass can take the process with it, so this lives in a `Sandbox` wherever a
/// crash has to become a verdict.
class Oracle {
public:
  Oracle(const Toolchain &toolchain, Progress &progress);

  /// `worthCompiling` is asked when the interpreter has found nothing wrong,
  /// and is told whether the passes changed the program.
  Judgement judge(const Subject &subject, const OracleOptions &rigor,
                  function_ref<bool(bool changed)> worthCompiling = nullptr);

  /// Lowers `module` to the LLVM dialect, noting each pass in `trail`.
  std::optional<PassFailure> lower(ModuleOp module, bool verify,
                                   Pipeline *trail = nullptr);

  /// Sets up every lowering pass now, so that forks need not each do it.
  void warmUp();

  MLIRContext &context() { return *ownContext; }
  PassRunner &passes() { return runner; }

  const Toolchain &toolchain;
  /// If set, it is shown each program that the passes under test have changed.
  std::function<void(const Subject &, ModuleOp before, ModuleOp after)>
      onChange;

private:
  class Hearing;

  Progress &progress;
  std::unique_ptr<MLIRContext> ownContext;
  PassRunner runner;
  Jit jit;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_ORACLE_H
