//===- Dialect.cpp - Registering tensor -----------------------------------===//

#include "dialects/tensor/Families.h"

namespace passfuzz::dialects::tensor {

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"tensor"});
  addElements(registry);
  addSlices(registry);
  addPadding(registry);
  addReshapes(registry);
  addGather(registry);
  addPasses(registry);
}

} // namespace passfuzz::dialects::tensor
