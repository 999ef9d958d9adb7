//===- Catalogue.cpp - What is known about each upstream pass -------------===//

#include "passfuzz/Catalogue.h"

namespace passfuzz {

const PassEntry *findPass(const Registry &registry, StringRef name) {
  ArrayRef<PassEntry> entries = registry.all<PassEntry>();
  const PassEntry *entry = llvm::find_if(
      entries, [&](const PassEntry &other) { return other.name == name; });
  return entry == entries.end() ? nullptr : entry;
}

/// Whether `call` sets the boolean option `name`, as MLIR would read it.
static bool switchesOn(const PassCall &call, StringRef name) {
  bool isOn = false;
  for (StringRef option : splitOptions(call))
    if (auto [key, value] = option.split('='); key == name)
      isOn = !llvm::is_contained(
          ArrayRef<StringRef>{"false", "False", "FALSE", "0"},
          value.trim("\"'{}"));
  return isOn;
}

Rounding roundingOf(const Registry &registry, ArrayRef<PassCall> pipeline) {
  Rounding rounding = Rounding::Kept;
  for (const PassCall &call : pipeline)
    if (const PassEntry *entry = findPass(registry, call.name);
        entry && (entry->roundingOption.empty() ||
                  switchesOn(call, entry->roundingOption)))
      rounding = Rounding(llvm::to_underlying(rounding) |
                          llvm::to_underlying(entry->rounding));
  return rounding;
}

} // namespace passfuzz
