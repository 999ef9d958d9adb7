//===- Dialect.cpp - Registering arith ------------------------------------===//

#include "dialects/arith/Families.h"
#include "passfuzz/LoweringStep.h"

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
  registry.add(LoweringStep{Level::Routines, "arith-expand", "include-f8e8m0",
                            Anchor::Module, [](const Contents &c) {
                              return c.has({"arith.scaling_extf",
                                            "arith.scaling_truncf"});
                            }});
}

} // namespace passfuzz::dialects::arith
