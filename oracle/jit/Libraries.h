//===- Libraries.h - The stock runtimes that a program calls ----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_LIBRARIES_H
#define PASSFUZZ_ORACLE_JIT_LIBRARIES_H

#include "passfuzz/Targets.h"

namespace passfuzz {

/// Those that `module`, which has been lowered, needs.
SmallVector<const RuntimeLibrary *> runtimesOf(ModuleOp module);

/// Whether `op` is lowered only by the translation to LLVM IR.
bool isTranslatedDirectly(Operation *op);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_LIBRARIES_H
