//===- Repair.h - Making a program defined ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_REPAIR_H
#define PASSFUZZ_GENERATORS_REPAIR_H

#include "passfuzz/generators/Generator.h"

namespace passfuzz {

/// Edits `module` until its first entry function is defined, within the limits
/// for fuzzing, on every input that `drawTrials` gives for `inputSeed`.
///
/// Each fault is mended where it arises, with a constant or a subscript that
/// fits, not with a run-time guard. MLIR's parser simplifies affine
/// expressions, so the program that is checked and returned is the one parsed
/// back from text.
///
/// Where the interpreter cannot run the program, or only up to an op that it
/// lacks, the rest stays as it is, and `provenance` gets no trials.
///
/// Gives null if `module` does not verify or a few repairs do not suffice.
OwningModule repair(OwningModule module, uint64_t inputSeed, Random &random,
                    Provenance *provenance = nullptr);

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_REPAIR_H
