//===- Dialect.cpp - Registering func -------------------------------------===//

#include "dialects/func/Families.h"

namespace passfuzz::dialects::func {

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"func"});
  addFuncOps(registry);
  addDriverWriter(registry);
  addPasses(registry);
}

} // namespace passfuzz::dialects::func
