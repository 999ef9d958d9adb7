//===- Libraries.cpp - The stock runtimes that a program calls ------------===//

#include "oracle/jit/Libraries.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/Registry.h"

namespace passfuzz {

static ArrayRef<RuntimeLibrary> librariesAround(Operation *op) {
  return Registry::of(op->getContext()).all<RuntimeLibrary>();
}

SmallVector<const RuntimeLibrary *> runtimesOf(ModuleOp module) {
  SmallVector<const RuntimeLibrary *> needed;
  for (const RuntimeLibrary &library : librariesAround(module)) {
    auto isOwn = [&](FunctionOpInterface function) {
      return function.isExternal() &&
             function.getName().starts_with(library.prefix);
    };
    if (llvm::any_of(module.getOps<FunctionOpInterface>(), isOwn) ||
        (module.getContext()->getLoadedDialect(library.dialect) &&
         anyOp(module, [&](Operation *op) {
           return op->getName().getDialectNamespace() == library.dialect;
         })))
      needed.push_back(&library);
  }
  return needed;
}

bool isTranslatedDirectly(Operation *op) {
  return llvm::any_of(librariesAround(op), [&](const RuntimeLibrary &library) {
    return op->getName().getDialectNamespace() == library.dialect;
  });
}

} // namespace passfuzz
