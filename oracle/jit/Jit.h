//===- Jit.h - Compiling and running lowered programs -----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_JIT_H
#define PASSFUZZ_ORACLE_JIT_JIT_H

#include "oracle/jit/Runtime.h"
#include "oracle/verdict/Judgement.h"
#include "passfuzz/semantics/Reference.h"

namespace llvm {
class TargetMachine;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace passfuzz {

struct RuntimeLibrary;

/// One run of a compiled program.
struct Execution {
  /// In the order of `Run::results`, but for the grouping of what was printed.
  std::vector<Tensor> results;
  std::optional<Trap> trap;
};

struct ExecutionLimits {
  absl::Duration time;
  /// Elements in one result, and elements printed.
  int64_t elements;
  /// What fresh memory holds.
  uint8_t fill = 0xA5;
};

struct CodegenOptions {
  /// Use only the instructions that every CPU of the host's architecture has.
  bool forBaselineCpu = false;
  /// Of the optimizer. The code generator stays at -O0.
  int optLevel = 0;
  /// The optimizer is not told of this kind of promise, nor of those before it.
  Promise dropPromisesUpTo = Promise::None;
  /// Without LLVM's verifier, invalid IR may end the process.
  bool verifies = true;
};

/// Nothing if this host has no scalable vectors.
std::optional<int64_t> hostVscale();

/// One ORC JIT for many programs: setting one up costs more than
/// compiling a case does.
class Jit {
public:
  /// A program's code, until this goes.
  class Function {
  public:
    virtual ~Function() = default;
    /// Globals and arguments are reset before every run.
    virtual Execution run(const Input &input,
                          const ExecutionLimits &limits) = 0;
  };

  Jit();
  virtual ~Jit();

  /// Compiles `module`, which is all in the LLVM dialect. `type` is what the
  /// type of `entry` was before any lowering.
  virtual absl::StatusOr<std::unique_ptr<Function>>
  compile(ModuleOp module, StringRef entry, FunctionType type,
          const CodegenOptions &options);

private:
  absl::Status load(const RuntimeLibrary &library);

  Runtime runtime;
  std::unique_ptr<llvm::orc::LLJIT> engine;
  /// The one that `engine` owns.
  llvm::TargetMachine *target = nullptr;
  uint64_t programs = 0;
  SmallVector<const RuntimeLibrary *> libraries;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_JIT_H
