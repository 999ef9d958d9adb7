//===- Dialects.cpp - The dialects that a program uses --------------------===//

#include "support/Dialects.h"

#include "mlir/IR/AttrTypeSubElements.h"

namespace passfuzz {

std::set<StringRef> dialectsOf(ModuleOp module,
                               function_ref<bool(Operation *)> skips) {
  std::set<StringRef> dialects;
  AttrTypeWalker walker;
  walker.addWalk([&](Type type) {
    auto opaque = dyn_cast<OpaqueType>(type);
    dialects.insert(opaque ? opaque.getDialectNamespace().strref()
                           : type.getDialect().getNamespace());
  });
  walker.addWalk([&](Attribute attribute) {
    auto opaque = dyn_cast<OpaqueAttr>(attribute);
    dialects.insert(opaque ? opaque.getDialectNamespace().strref()
                           : attribute.getDialect().getNamespace());
  });
  module.walk([&](Operation *op) {
    if (!skips || !skips(op))
      dialects.insert(op->getName().getDialectNamespace());
    walker.walk(op->getAttrDictionary());
    for (Type type : op->getResultTypes())
      walker.walk(type);
  });
  return dialects;
}

} // namespace passfuzz
