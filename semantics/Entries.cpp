//===- Entries.cpp - The functions that a program is judged by ------------===//

#include "semantics/Entries.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

SmallVector<func::FuncOp> findEntries(ModuleOp module) {
  SmallVector<func::FuncOp> entries;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (function.getName() == "main")
      return {function};
    entries.push_back(function);
  }
  if (entries.size() < 2)
    return entries;

  llvm::StringSet<> called;
  for (func::FuncOp caller : entries)
    caller.walk([&](func::CallOp call) {
      if (call.getCallee() != caller.getName())
        called.insert(call.getCallee());
    });
  llvm::erase_if(entries, [&](func::FuncOp function) {
    return called.contains(function.getName());
  });
  // A private function that has lost its last caller is the least likely entry.
  auto firstPublic = llvm::find_if(
      entries, [](func::FuncOp function) { return function.isPublic(); });
  if (firstPublic != entries.end())
    std::rotate(entries.begin(), firstPublic, firstPublic + 1);
  return entries;
}

} // namespace passfuzz
