//===- Entries.h - The functions that a program is judged by ----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_ENTRIES_H
#define PASSFUZZ_SEMANTICS_ENTRIES_H

#include "passfuzz/support/Basics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz {

/// @main if there is one, else each function with a body that no other calls.
SmallVector<func::FuncOp> findEntries(ModuleOp module);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_ENTRIES_H
