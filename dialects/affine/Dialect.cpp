//===- Dialect.cpp - Registering and lowering affine ----------------------===//

#include "dialects/affine/Families.h"
#include "dialects/affine/generator/Statements.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::affine {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::AffineOps, "lower-affine", "", Anchor::Module,
       [](C c) { return c.has({"affine"}); }},
      {Level::AffineIndices, "lower-affine", "", Anchor::Module,
       [](C c) { return c.has({"affine"}); }},
      {Level::AffineOps,
       "lower-affine",
       "",
       Anchor::Module,
       [](C c) { return c.tensors || c.has({"linalg", "affine"}); },
       {Stage::Scf, Stage::ScfParallel}},
  });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"affine"});
  loops::addGenerator(registry);
  addAccessOps(registry);
  addConditionOps(registry);
  addIndexOps(registry);
  addLoopOps(registry);
  addMapOps(registry);
  addNestRecipes(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::affine
