//===- Jit.h - Compiling and running lowered programs -----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_H
#define PASSFUZZ_ORACLE_JIT_H

#include "oracle/Runtime.h"
#include "passfuzz/semantics/Reference.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace passfuzz {

/// One run of a compiled program.
struct Execution {
  /// In the order of `Run::results`, but for the grouping of what was printed.
  std::vector<Tensor> results;
  /// How it went wrong, if it gave no results: "dies of SIGFPE".
  std::optional<std::string> trap;
};

struct ExecutionLimits {
  absl::Duration time;
  /// Elements in one result, and elements printed.
  int64_t elements;
  /// What fresh memory holds.
  uint8_t fill = 0xA5;
};

/// One ORC JIT at -O0 for many programs: setting one up costs more than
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
  ~Jit();

  /// Compiles `module`, which is all in the LLVM dialect. `type` is what the
  /// type of `entry` was before any lowering.
  absl::StatusOr<std::unique_ptr<Function>>
  compile(ModuleOp module, StringRef entry, FunctionType type);

private:
  Runtime runtime;
  std::unique_ptr<llvm::orc::LLJIT> engine;
  uint64_t programs = 0;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_H
