//===- Dialect.cpp - Registering and lowering memref ----------------------===//

#include "dialects/memref/Families.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::memref {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Views, "expand-realloc", "", Anchor::Module,
       [](C c) { return c.has({"memref.realloc"}); }},
      {Level::Views, "expand-strided-metadata", "", Anchor::Module,
       [](C c) {
         return c.has({"memref.subview", "memref.expand_shape",
                       "memref.collapse_shape"});
       }},
  });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"memref"});
  addAccesses(registry);
  addAllocations(registry);
  addLifetimes(registry);
  addViewOps(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::memref
