//===- Optimizer.h - LLVM's optimizer, on a lowered program -----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_OPTIMIZER_H
#define PASSFUZZ_ORACLE_JIT_OPTIMIZER_H

#include "oracle/verdict/Judgement.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace passfuzz {

/// Runs the pipeline of `mlir-runner -O<level>` on `module`, after taking from
/// it each kind of promise up to `lastDropped`.
///
/// What lets the optimizer change a right result is always dropped: the
/// fast-math flags that move values, and assumptions about the caller's memory.
void optimize(llvm::Module &module, llvm::TargetMachine &target, int level,
              Promise lastDropped);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_OPTIMIZER_H
