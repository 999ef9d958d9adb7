//===- Families.h - The parts of the async dialect --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_ASYNC_FAMILIES_H
#define PASSFUZZ_DIALECTS_ASYNC_FAMILIES_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {
constexpr Feature asyncFunction("async.function");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::async {

void addMeanings(Registry &registry);
void addExamples(Registry &registry);
void addGenerator(Registry &registry);

} // namespace passfuzz::dialects::async

#endif // PASSFUZZ_DIALECTS_ASYNC_FAMILIES_H
