//===- Seeds.h - Saying what came of --seeds --------------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_SEEDS_H
#define PASSFUZZ_TOOLS_SEEDS_H

#include "fuzz/learning/Learner.h"

namespace passfuzz {

/// Reads the seeds and, where they call for it, registers the generator
/// `learned`. Tells the user on standard error what was skipped and learned.
/// `generator` is the value of `--generator`, or empty. It takes about
/// `time` at most.
absl::StatusOr<Lesson>
prepareSeeds(ArrayRef<std::string> paths, StringRef generator,
             const Setup &setup, Toolchain &toolchain,
             absl::Duration time = absl::InfiniteDuration());

/// Says on standard error if the outside tool has to start anew for each case.
void noteOnOutsideTool(const Toolchain &toolchain);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_SEEDS_H
