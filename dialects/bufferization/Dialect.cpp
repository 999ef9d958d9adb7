//===- Dialect.cpp - Registering and lowering bufferization ---------------===//

#include "dialects/bufferization/Families.h"
#include "dialects/vector/Families.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::bufferization {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Tensors, "one-shot-bufferize",
       "bufferize-function-boundaries allow-return-allocs-from-loops",
       Anchor::Module,
       [](C c) { return c.tensors && !vector::needsUnitStrides(c.module); }},
      {Level::Tensors, "one-shot-bufferize",
       "bufferize-function-boundaries allow-return-allocs-from-loops "
       "function-boundary-type-conversion=identity-layout-map",
       Anchor::Module,
       [](C c) { return c.tensors && vector::needsUnitStrides(c.module); }},
      {Level::BufferOwnership, "convert-bufferization-to-memref", "",
       Anchor::Module,
       [](C c) {
         return c.has({"bufferization.clone", "bufferization.dealloc"});
       }},
  });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"bufferization"});
  addBufferizationOps(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::bufferization
