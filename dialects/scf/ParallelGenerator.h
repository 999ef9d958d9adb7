//===- ParallelGenerator.h - Programs of parallel loops ---------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SCF_PARALLELGENERATOR_H
#define PASSFUZZ_DIALECTS_SCF_PARALLELGENERATOR_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {
constexpr Feature parallelAnyRange("parallel.any-range");
constexpr Feature parallelReduction("parallel.reduction");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::scf {

void addParallelGenerator(Registry &registry);

} // namespace passfuzz::dialects::scf

#endif // PASSFUZZ_DIALECTS_SCF_PARALLELGENERATOR_H
