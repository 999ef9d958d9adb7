//===- NeededSymbols.cpp - What a function cannot do without --------------===//

#include "semantics/NeededSymbols.h"

namespace passfuzz {

llvm::SetVector<Operation *> findNeededSymbols(ArrayRef<Operation *> roots,
                                               const SymbolTable &symbols) {
  llvm::SetVector<Operation *> needed(roots.begin(), roots.end());
  auto addUses = [&](Attribute attribute) {
    attribute.walk([&](SymbolRefAttr use) {
      if (Operation *symbol = symbols.lookup(use.getRootReference()))
        needed.insert(symbol);
    });
  };
  bool hasUnknownOp = false;
  // MLIR's own search gives up at an unknown op with a region, and does not see
  // the properties of any unknown op.
  for (size_t next = 0; next < needed.size(); ++next)
    needed[next]->walk([&](Operation *op) {
      addUses(op->getAttrDictionary());
      if (op->isRegistered())
        return;
      if (Attribute properties = op->getPropertiesAsAttribute())
        addUses(properties);
      if (!std::exchange(hasUnknownOp, true))
        for (Operation &other : symbols.getOp()->getRegion(0).getOps())
          if (!other.isRegistered())
            needed.insert(&other);
    });
  return needed;
}

} // namespace passfuzz
