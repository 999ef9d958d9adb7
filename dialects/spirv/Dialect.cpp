//===- Dialect.cpp - Registering and lowering spirv -----------------------===//

#include "dialects/spirv/Families.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::spirv {

void registerDialect(Registry &registry) {
  addIntegerOps(registry);
  addFloatOps(registry);
  addComposites(registry);
  addControlFlow(registry);
  addMemory(registry);
  addCasts(registry);
  addGenerator(registry);
  addPasses(registry);
  registry.add(
      LoweringStep{Level::Vectors, "convert-spirv-to-llvm", "", Anchor::Module,
                   [](const Contents &c) { return c.has({"spirv"}); }});
}

} // namespace passfuzz::dialects::spirv
