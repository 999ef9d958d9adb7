//===- Dialect.cpp - Registering cf ---------------------------------------===//

#include "dialects/cf/Families.h"

namespace passfuzz::dialects::cf {

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"cf"});
  addBranches(registry);
}

} // namespace passfuzz::dialects::cf
