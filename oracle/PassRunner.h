//===- PassRunner.h - Running one pass at a time ----------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_PASSRUNNER_H
#define PASSFUZZ_ORACLE_PASSRUNNER_H

#include "oracle/Toolchain.h"
#include "oracle/sandbox/Progress.h"

#include "absl/time/time.h"
#include "mlir/Pass/PassManager.h"

namespace passfuzz {

class OptTool;

/// Why a pass gave no program.
struct PassFailure {
  enum Kind : uint8_t {
    Declined,
    InvalidIR,
    // Only in an outside tool: in process, these end the process.
    Crashed,
    TimedOut,
    /// The tool cannot read the program or the pass, or we cannot read its
    /// output.
    Foreign,
  };
  Kind kind;
  std::string pass, message;
  /// For a crash of an outside tool: the assertion or the kind of sanitizer
  /// report, and the function, as far as it said.
  std::string frame;
  /// For a decline that the pass was spared: the precondition that is broken.
  StringRef rule;
  /// What `kind` leaves open about a failure of an outside tool.
  enum Detail : uint8_t { None, Unreadable, TooSlow, VerifierDies };
  Detail detail = None;
};

/// Runs passes, and tells `Progress` which, so that a death can be blamed.
class PassRunner {
public:
  PassRunner(const Toolchain &toolchain, MLIRContext &context,
             Progress &progress);
  ~PassRunner();

  /// Runs a pass of our own lowering, always in process.
  std::optional<PassFailure> lower(const PassCall &call, ModuleOp module,
                                   bool verify);

  /// Runs passes under test, verifying after each. After a failure `module` is
  /// null: what a broken pass leaves cannot even be freed safely.
  std::optional<PassFailure> test(ArrayRef<PassCall> pipeline,
                                  OwningModule &module, bool verify = true);

  /// Runs a user's lowering where the passes under test run, without counting
  /// its edges. After a failure `module` is null.
  std::optional<PassFailure> lowerUserOps(ArrayRef<PassCall> lowering,
                                          OwningModule &module);

  /// Null if the passes under test run in process.
  OptTool *outsideTool() { return tool.get(); }

  /// Where the outside tool has to start anew for each run, runs it once on all
  /// of `programs`, and keeps the results for `test`.
  void runAhead(const PassCall &call, ArrayRef<std::string> programs);

  /// Called with true just before a pass under test runs in process, and with
  /// false just after.
  std::function<void(bool)> aroundPassUnderTest;

  absl::Duration outsideToolTime = absl::Seconds(10);

private:
  /// These decline a schedule that breaks a precondition, and name the step
  /// that fails.
  std::optional<PassFailure> runSchedule(const PassCall &call,
                                         PassManager &manager, ModuleOp module,
                                         bool underTest);
  std::optional<PassFailure> prepareScheduleForTool(const PassCall &call,
                                                    ModuleOp module);

  std::optional<PassFailure> runInProcess(const PassCall &call, ModuleOp module,
                                          bool underTest, bool verify);

  const Toolchain &toolchain;
  MLIRContext &context;
  Progress &progress;
  llvm::StringMap<std::unique_ptr<PassManager>> managers;
  std::unique_ptr<OptTool> tool;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_PASSRUNNER_H
