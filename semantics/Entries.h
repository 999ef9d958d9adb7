//===- Entries.h - The functions that a program is judged by ----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_ENTRIES_H
#define PASSFUZZ_SEMANTICS_ENTRIES_H

#include "passfuzz/semantics/EntryPoint.h"

namespace passfuzz {

/// @main if there is one, else each function with a body that no other
/// function names.
SmallVector<EntryPoint> findEntries(ModuleOp module);

/// Whether `op` is a function, or looks like one of a dialect that is not
/// known.
bool isFunctionLike(Operation *op);

/// The names of what `findEntries` gives, and of the functions like those that
/// only a user's lowering makes entries of.
SmallVector<StringAttr> findEntryNames(ModuleOp module);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_ENTRIES_H
