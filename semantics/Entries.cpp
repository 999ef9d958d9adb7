//===- Entries.cpp - The functions that a program is judged by ------------===//

#include "semantics/Entries.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

/// An op of an unknown dialect keeps its attributes among its properties.
static DictionaryAttr settingsOf(Operation *op) {
  auto properties = dyn_cast_if_present<DictionaryAttr>(
      op->isRegistered() ? nullptr : op->getPropertiesAsAttribute());
  return properties ? properties : op->getAttrDictionary();
}

static StringAttr nameOf(Operation *function) {
  if (function->isRegistered())
    return SymbolTable::getSymbolName(function);
  return settingsOf(function).getAs<StringAttr>("sym_name");
}

bool isFunctionLike(Operation *op) {
  if (op->isRegistered())
    return isa<FunctionOpInterface>(op);
  return op->getNumRegions() == 1 && nameOf(op) &&
         settingsOf(op).contains("function_type");
}

static SmallVector<Operation *> findFunctions(ModuleOp module) {
  SmallVector<Operation *> entries;
  for (Operation &op : module.getOps()) {
    if (!isFunctionLike(&op) || op.getRegion(0).empty() ||
        op.getName().getDialectNamespace() == "transform")
      continue;
    if (nameOf(&op) == "main")
      return {&op};
    entries.push_back(&op);
  }
  if (entries.size() < 2)
    return entries;

  llvm::StringSet<> called;
  for (Operation *caller : entries)
    caller->getRegion(0).walk([&](Operation *op) {
      for (NamedAttribute attribute : settingsOf(op))
        if (auto symbol = dyn_cast<FlatSymbolRefAttr>(attribute.getValue());
            symbol && symbol.getAttr() != nameOf(caller))
          called.insert(symbol.getValue());
    });
  llvm::erase_if(entries, [&](Operation *function) {
    return called.contains(nameOf(function));
  });
  // A private function that has lost its last caller is the least likely entry.
  auto firstPublic = llvm::find_if(entries, [](Operation *function) {
    return SymbolTable::getSymbolVisibility(function) ==
           SymbolTable::Visibility::Public;
  });
  if (firstPublic != entries.end())
    std::rotate(entries.begin(), firstPublic, firstPublic + 1);
  return entries;
}

SmallVector<EntryPoint> findEntries(ModuleOp module) {
  SmallVector<EntryPoint> entries;
  for (Operation *op : findFunctions(module))
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      entries.push_back(function);
  return entries;
}

SmallVector<StringAttr> findEntryNames(ModuleOp module) {
  return llvm::map_to_vector(findFunctions(module), nameOf);
}

} // namespace passfuzz
