//===- Families.h - The parts of the async dialect --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_ASYNC_FAMILIES_H
#define PASSFUZZ_DIALECTS_ASYNC_FAMILIES_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {
constexpr Feature asyncFunction("async.function");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::async {

/// The threads that the interpreter and compiled runs claim to have. A
/// machine's own number would make the two differ.
constexpr int64_t workerThreads = 3;

void addMeanings(Registry &registry);
void addExamples(Registry &registry);
void addGenerator(Registry &registry);

} // namespace passfuzz::dialects::async

#endif // PASSFUZZ_DIALECTS_ASYNC_FAMILIES_H
