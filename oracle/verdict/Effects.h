//===- Effects.h - What a run does beside giving results --------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_EFFECTS_H
#define PASSFUZZ_ORACLE_VERDICT_EFFECTS_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// An opaque op of `after` that `before` has nothing like, such as the call of
/// a library that a pass has put in place of an op. Null if there is none.
Operation *findNewOpaqueOp(ModuleOp before, ModuleOp after);

/// The first way in which the events of `after` are not those of `before`.
std::optional<std::string> compareEvents(const Run &before, const Run &after);

/// Whether both have the same events, in any order.
bool haveSameEvents(const Run &before, const Run &after);

/// The first difference between the last contents of the public globals of both
/// modules.
std::optional<std::string> compareGlobals(const Run &before, ModuleOp original,
                                          const Run &after,
                                          ModuleOp transformed);

/// A buffer that `after` leaks, where `before` freed its like. A pass may
/// allocate new buffers and leave them to a later one to free.
const Allocation *findDroppedFree(const Run &before, const Run &after);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_EFFECTS_H
