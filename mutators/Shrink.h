//===- Shrink.h - Moves that make a program smaller -------------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_SHRINK_H
#define PASSFUZZ_MUTATORS_SHRINK_H

#include "passfuzz/Case.h"

namespace passfuzz {

/// One kind of simplification, which may apply at many sites of a program.
/// Moves work on any program that verifies, and never call a folder. Those that
/// change the arguments change the input too. A case may lack an input, or even
/// an entry function.
struct ShrinkMove {
  StringRef name;
  /// The number of sites in `c`; the most promising come first.
  size_t (*countSites)(const Case &c);
  /// Edits `c` at one site; fails if there is nothing to gain there.
  LogicalResult (*apply)(Case &c, size_t site);
};

/// Coarse moves first.
ArrayRef<ShrinkMove> allShrinkMoves();

/// A copy of `c` after `move` at `site`, if that verifies and is
/// strictly simpler, so that repeated shrinking ends. It may be undefined.
std::optional<Case> shrink(const Case &c, const ShrinkMove &move, size_t site);

/// Shrinks `c` for as long as some move gives one that `keeps` accepts,
/// or until `outOfTime`.
Case shrinkWhile(Case c, function_ref<bool(const Case &)> keeps,
                 function_ref<bool()> outOfTime);

/// The size that users are told: all ops but modules, functions and
/// terminators.
int countOps(ModuleOp module);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_SHRINK_H
