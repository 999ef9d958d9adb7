//===- Families.h - The parts of the catalogue of transforms ----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_FAMILIES_H
#define PASSFUZZ_DIALECTS_TRANSFORM_FAMILIES_H

#include "passfuzz/Registry.h"

namespace passfuzz::dialects::transform {

void addTiling(Registry &registry);
void addPadding(Registry &registry);
void addPacking(Registry &registry);
void addRewrites(Registry &registry);
void addVectorization(Registry &registry);
void addLoops(Registry &registry);
void addBuffers(Registry &registry);
void addPatterns(Registry &registry);
void addVectorPatterns(Registry &registry);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_FAMILIES_H
