//===- Families.h - The parts of the shape dialect --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SHAPE_FAMILIES_H
#define PASSFUZZ_DIALECTS_SHAPE_FAMILIES_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {
constexpr Feature extentsConstraint("extents.constraint");
constexpr Feature extentsCount("extents.count");
constexpr Feature extentsTyped("extents.typed");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::shape {

void addMeanings(Registry &registry);
void addExamples(Registry &registry);
void addGenerator(Registry &registry);

} // namespace passfuzz::dialects::shape

#endif // PASSFUZZ_DIALECTS_SHAPE_FAMILIES_H
