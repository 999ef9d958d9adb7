//===- Dialect.cpp - Registering arith ------------------------------------===//

#include "dialects/arith/Families.h"

namespace passfuzz::dialects::arith {

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"arith"});
  // Its ops share the rules of arith.
  registry.add(LoadedDialect{"index"});
  addIntegerOps(registry);
  addFloatOps(registry);
  addComparisonOps(registry);
  addConversionOps(registry);
  addChains(registry);
  addStatements(registry);
  addPasses(registry);
}

} // namespace passfuzz::dialects::arith
