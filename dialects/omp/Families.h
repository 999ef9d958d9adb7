//===- Families.h - The parts of the omp dialect ----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_OMP_FAMILIES_H
#define PASSFUZZ_DIALECTS_OMP_FAMILIES_H

#include "passfuzz/Registry.h"

namespace passfuzz::dialects::omp {

void addMeanings(Registry &registry);
void addExamples(Registry &registry);

} // namespace passfuzz::dialects::omp

#endif // PASSFUZZ_DIALECTS_OMP_FAMILIES_H
