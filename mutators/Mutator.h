//===- Mutator.h - Typed mutation and crossover of programs -----*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_MUTATOR_H
#define PASSFUZZ_MUTATORS_MUTATOR_H

#include "passfuzz/OpModel.h"
#include "passfuzz/generators/Generator.h"

namespace passfuzz {

/// One kind of edit. It works on any program that verifies, a user's too, also
/// where the interpreter lacks its ops.
struct Mutator {
  StringRef name;
  double weight;
  /// Fails if the program offers nothing to edit.
  LogicalResult (*apply)(Mutation &mutation);
};

ArrayRef<Mutator> allMutators();

/// It must be among them.
const Mutator &mutatorNamed(StringRef name);

/// One of `allMutators`, by weight.
const Mutator &drawMutator(Random &random);

/// Makes a few edits of any kinds. They share the cost of one repair.
const Mutator &severalEdits();

/// A copy of `parent` that `mutator` edited and `repair` made defined, with no
/// dead code. Null if the edit did not apply, broke the program or changed
/// nothing.
OwningModule mutate(const Mutator &mutator, ModuleOp parent, uint64_t inputSeed,
                    Aim aim, Random &random, Provenance *provenance = nullptr,
                    DraftFilter filter = nullptr);

/// Returns what `entry` leaves unused where that is possible, and erases the
/// rest, with the arguments that nothing reads.
void keepAllLive(func::FuncOp entry);

/// A mutant that is yet to be repaired. Null if the edit did not apply or broke
/// the program.
OwningModule draftMutant(const Mutator &mutator, ModuleOp parent,
                         Random &random);

/// The same for a mutant that has lost ops at random, down to `mostOps`.
OwningModule cutDown(ModuleOp parent, int mostOps, Random &random);

/// Like `mutate`, for a copy of `parent` into which a piece of `donor` is
/// spliced. Both are in one context.
OwningModule splice(ModuleOp parent, ModuleOp donor, uint64_t inputSeed,
                    Random &random, Provenance *provenance = nullptr,
                    DraftFilter filter = nullptr);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_MUTATOR_H
