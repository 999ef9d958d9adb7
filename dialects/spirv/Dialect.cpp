//===- Dialect.cpp - Registering and lowering spirv -----------------------===//

#include "dialects/spirv/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"

namespace passfuzz::dialects::spirv {

/// The pass converts the block arguments of a spirv.func, but no branch of
/// another dialect to them.
static bool canLower(const Contents &contents) {
  return contents.has({"spirv"}) && !anyOp(contents.module, [](Operation *op) {
           return op->getNumSuccessors() > 0 &&
                  op->getName().getDialectNamespace() != "spirv" &&
                  op->getParentOp()->getName().getDialectNamespace() == "spirv";
         });
}

void registerDialect(Registry &registry) {
  addIntegerOps(registry);
  addExamples(registry);
  addFloatOps(registry);
  addComposites(registry);
  addControlFlow(registry);
  addMemory(registry);
  addCasts(registry);
  addGenerator(registry);
  addPasses(registry);
  registry.add(LoweringStep{Level::Vectors, "convert-spirv-to-llvm", "",
                            Anchor::Module, canLower});
}

} // namespace passfuzz::dialects::spirv
