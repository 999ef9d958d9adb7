//===- InputSearch.h - Inputs that no plain draw gives ----------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_INPUTSEARCH_H
#define PASSFUZZ_SEMANTICS_INPUTSEARCH_H

#include "passfuzz/semantics/Inputs.h"

namespace passfuzz {

/// `drawTrials` in `environment`. Where that runs opaque ops, each trial gives
/// them another seed.
std::vector<Trial> drawTrials(EntryPoint entry, uint64_t seed,
                              const RunOptions &options,
                              Environment environment);

/// Changes the dynamic sizes, the integer arguments and the seed of `start`
/// until `entry` is defined, keeping each change that lets the run get further.
/// Nothing if a bounded number of runs finds no such input.
std::optional<Trial> searchDefinedInput(EntryPoint entry, const Trial &start,
                                        uint64_t seed,
                                        const RunOptions &options);

/// Defined inputs near `start`, which is defined, with sizes that differ, are 0
/// or 1 or pass the usual tiles, long loops, and real strides and offsets.
/// With fewer `mostSteps` it gives the first of them.
std::vector<Trial> varyInput(EntryPoint entry, const Trial &start,
                             uint64_t seed, const RunOptions &options,
                             int64_t mostSteps);

/// `start`, each time with one `index` argument past 2^31 or 2^32. A pass that
/// regroups an affine expression cannot make one such number overflow.
std::vector<Input> widenIndices(EntryPoint entry, const Input &start);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_INPUTSEARCH_H
