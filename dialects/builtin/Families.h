//===- Families.h - The parts of the builtin dialect ------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_BUILTIN_FAMILIES_H
#define PASSFUZZ_DIALECTS_BUILTIN_FAMILIES_H

#include "passfuzz/Registry.h"

namespace passfuzz::dialects::builtin {

void addExampleGenerator(Registry &registry);
void addNarrowTypes(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::builtin

#endif // PASSFUZZ_DIALECTS_BUILTIN_FAMILIES_H
