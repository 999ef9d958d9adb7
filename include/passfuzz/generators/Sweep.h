//===- Sweep.h - Erasing what nothing uses ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SWEEP_H
#define PASSFUZZ_GENERATORS_SWEEP_H

#include "passfuzz/support/Basics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz {

/// Erases the ops that any greedy driver would.
void eraseDeadOps(ModuleOp module);

/// The same, and then the arguments of `entry` that nothing uses.
void eraseDeadOpsAndArguments(ModuleOp module, func::FuncOp entry);

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_SWEEP_H
