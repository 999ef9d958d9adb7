//===- Dialect.cpp - Registering schedules and transform ops --------------===//

#include "dialects/transform/Schedules.h"

namespace passfuzz::dialects::transform {

void registerDialect(Registry &registry) {
  addCheckpointOp(registry);
  registry.add(Scheduling{"test-transform-dialect-erase-schedule", takeOut,
                          apply, preview, forEachStep, forEachAssertedRule,
                          simplify});
}

} // namespace passfuzz::dialects::transform
