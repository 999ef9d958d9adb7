//===- Dialect.cpp - Registering the LLVM dialect -------------------------===//

#include "dialects/llvm/Families.h"
#include "dialects/llvm/Values.h"

namespace passfuzz::dialects::llvmir {

void registerDialect(Registry &registry) {
  registry.add(ObjectType{isObjectType});
  addIntegerOps(registry);
  addExamples(registry);
  addFloatOps(registry);
  addAggregateOps(registry);
  addFreeze(registry);
  addVectorOps(registry);
  addMemoryOps(registry);
  addMetadataOps(registry);
  addControlOps(registry);
  addLibrary(registry);
  addConversions(registry);
  addCastRules(registry);
  addGenerator(registry);
  addPasses(registry);
}

} // namespace passfuzz::dialects::llvmir
