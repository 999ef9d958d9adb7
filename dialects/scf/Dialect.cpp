//===- Dialect.cpp - Registering and lowering scf -------------------------===//

#include "dialects/scf/Families.h"
#include "dialects/scf/ParallelGenerator.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::scf {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Regions, "convert-scf-to-cf", "", Anchor::Module,
       [](C c) { return c.has({"scf"}); }},
      {Level::RegionsOfRoutines, "convert-scf-to-cf", "", Anchor::Module,
       [](C c) { return c.has({"scf"}); }},
  });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"scf"});
  addConditions(registry);
  addFor(registry);
  addParallel(registry);
  addWhile(registry);
  addForall(registry);
  addTensorRecipes(registry);
  addParallelGenerator(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::scf
