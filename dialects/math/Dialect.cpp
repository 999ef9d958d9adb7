//===- Dialect.cpp - Registering and lowering math ------------------------===//

#include "dialects/math/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"

namespace passfuzz::dialects::math {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Routines, "convert-math-to-funcs", "", Anchor::Module,
       [](C c) { return c.has({"math.ipowi"}); }},
      {Level::Math, "convert-math-to-llvm", "approximate-log1p=false",
       Anchor::Module, [](C c) { return c.has({"math"}); }},
      {Level::Math, "convert-math-to-libm", "", Anchor::Module,
       [](C c) { return c.has({"math"}); }},
  });
}

void registerDialect(Registry &registry) {
  registry.add(InexactDialect{"math"});
  registry.add(LoadedDialect{"math"});
  addFloatOps(registry);
  addIntegerOps(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::math
