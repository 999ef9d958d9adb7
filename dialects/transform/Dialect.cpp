//===- Dialect.cpp - Registering schedules and transform ops --------------===//

#include "dialects/transform/Families.h"
#include "dialects/transform/Schedules.h"

namespace passfuzz::dialects::transform {

void registerDialect(Registry &registry) {
  addCheckpointOp(registry);
  registry.add(Scheduling{"test-transform-dialect-erase-schedule", takeOut,
                          apply, preview, forEachStep, forEachAssertedRule,
                          simplify, write, workloadsFor, mark, rateMatch});
  addTiling(registry);
  addPadding(registry);
  addPacking(registry);
  addRewrites(registry);
  addVectorization(registry);
  addLoops(registry);
  addBuffers(registry);
  addPatterns(registry);
  addVectorPatterns(registry);
}

} // namespace passfuzz::dialects::transform
