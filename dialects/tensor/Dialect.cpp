//===- Dialect.cpp - Registering tensor -----------------------------------===//

#include "dialects/tensor/Families.h"

namespace passfuzz::dialects::tensor {

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"tensor"});
  addTensorOps(registry);
  addRecipes(registry);
  addPasses(registry);
}

} // namespace passfuzz::dialects::tensor
