//===- Shrink.h - Moves that make a program smaller -------------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_SHRINK_H
#define PASSFUZZ_MUTATORS_SHRINK_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// A program with the one input on which it is being studied.
struct Specimen {
  OwningModule module;
  /// The name of the entry function.
  std::string entry;
  /// Matches the entry's arguments. Moves that change those change this too.
  Input input;

  Specimen clone() const;
  func::FuncOp entryFunction() const;
};

/// One kind of simplification, which may apply at many sites of a program.
/// Moves work on any program that verifies, and never call a folder.
struct ShrinkMove {
  StringRef name;
  /// The number of sites in `specimen`; the most promising come first.
  size_t (*countSites)(const Specimen &specimen);
  /// Edits `specimen` at one site; fails if there is nothing to gain there.
  LogicalResult (*apply)(Specimen &specimen, size_t site);
};

/// Coarse moves first.
ArrayRef<ShrinkMove> allShrinkMoves();

/// A copy of `specimen` after `move` at `site`, if that verifies and is
/// strictly simpler, so that repeated shrinking ends. It may be undefined.
std::optional<Specimen> shrink(const Specimen &specimen, const ShrinkMove &move,
                               size_t site);

/// Shrinks `specimen` for as long as some move gives one that `keeps` accepts,
/// or until `outOfTime`.
Specimen shrinkWhile(Specimen specimen,
                     function_ref<bool(const Specimen &)> keeps,
                     function_ref<bool()> outOfTime);

/// The size that users are told: all ops but modules, functions and
/// terminators.
int countOps(ModuleOp module);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_SHRINK_H
