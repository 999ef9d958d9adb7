//===- Batch.h - A quick look at many programs at once ----------*- C++ -*-===//
//
// Starting a pass costs more than running it on a small program, and far more
// in an outside tool. So programs meet it together, as the functions of one
// module. Nothing here gives a verdict: it tells which programs deserve one.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_ORACLE_BATCH_H
#define PASSFUZZ_ORACLE_BATCH_H

#include "oracle/Oracle.h"

namespace passfuzz {

/// One module for `programs`, each of which has a function named `entryName`.
OwningModule mergePrograms(ArrayRef<ModuleOp> programs);

/// For a module that `mergePrograms` has made.
size_t countPrograms(ModuleOp merged);

/// Takes the first `count` programs out of `merged` again, each with the
/// symbols that it needs. One whose function is gone is null.
std::vector<OwningModule> splitPrograms(ModuleOp merged, size_t count);

/// Runs the `passes` that lead to a stage. After a failure `module` is null.
LogicalResult lowerToStage(Oracle &oracle, OwningModule &module,
                           ArrayRef<PassCall> passes);

/// What the passes have done to one program.
struct Effect {
  /// They have crashed an outside tool, left invalid IR or lost the function.
  bool isBroken = false;
  /// The program at its stage and after the passes; null unless they differ.
  OwningModule staged, transformed;
};

/// Runs the passes of `setup`, which may end the process. Where they fail, it
/// takes the programs apart, so that one costs the others nothing.
std::vector<Effect> runTogether(Oracle &oracle, ArrayRef<ModuleOp> programs,
                                const Setup &setup);

/// For each program, whether the interpreter finds it wrong after the passes,
/// on some of the inputs that a case with `setup` would get. An analysis
/// changes nothing, so its claims about each program are checked instead.
SmallVector<bool> findSuspects(Oracle &oracle, ArrayRef<ModuleOp> programs,
                               ArrayRef<Effect> effects, const Setup &setup);

/// Whether the passes of `setup` change `draft`, which may be any program.
bool changes(Oracle &oracle, const Setup &setup, ModuleOp draft);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_BATCH_H
