//===- Entries.cpp - The functions that a program is judged by ------------===//

#include "semantics/Entries.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

SmallVector<EntryPoint> findEntries(ModuleOp module) {
  SmallVector<EntryPoint> entries;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal() ||
        function->getName().getDialectNamespace() == "transform")
      continue;
    if (function.getName() == "main")
      return {function};
    entries.push_back(function);
  }
  if (entries.size() < 2)
    return entries;

  llvm::StringSet<> called;
  for (EntryPoint caller : entries)
    caller.getBody().walk([&](Operation *op) {
      for (NamedAttribute attribute : op->getAttrDictionary())
        if (auto symbol = dyn_cast<FlatSymbolRefAttr>(attribute.getValue());
            symbol && symbol.getValue() != caller.getName())
          called.insert(symbol.getValue());
    });
  llvm::erase_if(entries, [&](EntryPoint function) {
    return called.contains(function.getName());
  });
  // A private function that has lost its last caller is the least likely entry.
  auto firstPublic = llvm::find_if(entries, [](EntryPoint function) {
    return SymbolTable::getSymbolVisibility(function) ==
           SymbolTable::Visibility::Public;
  });
  if (firstPublic != entries.end())
    std::rotate(entries.begin(), firstPublic, firstPublic + 1);
  return entries;
}

} // namespace passfuzz
