//===- Dialect.cpp - Registering and lowering linalg ----------------------===//

#include "dialects/linalg/Families.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::linalg {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  auto hasLoops = [](C c) { return c.tensors || c.has({"linalg"}); };
  registry.add<LoweringStep>({
      {Level::ElementwiseOnTensors, "convert-elementwise-to-linalg", "",
       Anchor::Module, [](C c) { return c.elementwiseOnTensors; }},
      {Level::StructuredOps, "convert-linalg-to-loops", "", Anchor::Module,
       [](C c) { return c.has({"linalg"}); }},
      {Level::StructuredOps,
       "convert-linalg-to-affine-loops",
       "",
       Anchor::Module,
       hasLoops,
       {Stage::Affine}},
      {Level::StructuredOps,
       "convert-linalg-to-loops",
       "",
       Anchor::Module,
       hasLoops,
       {Stage::Scf}},
      {Level::StructuredOps,
       "convert-linalg-to-parallel-loops",
       "",
       Anchor::Module,
       hasLoops,
       {Stage::ScfParallel}},
  });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"linalg"});
  tensors::addGenerator(registry);
  addStructuredOps(registry);
  addPack(registry);
  addSoftmax(registry);
  addGenerics(registry);
  addIndexing(registry);
  addLookalikes(registry);
  addElementwise(registry);
  addMovement(registry);
  addRankHooks(registry);
  addContractions(registry);
  addConvolutions(registry);
  addBuffers(registry);
  addChains(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::linalg
