//===- Catalogue.cpp - What is known about each upstream pass -------------===//

#include "passfuzz/Catalogue.h"

namespace passfuzz {

const PassEntry *findPass(const Registry &registry, StringRef name) {
  ArrayRef<PassEntry> entries = registry.all<PassEntry>();
  const PassEntry *entry = llvm::find_if(
      entries, [&](const PassEntry &other) { return other.name == name; });
  return entry == entries.end() ? nullptr : entry;
}

/// Whether `call` sets a boolean option, as MLIR would read it, or gives one
/// of the values in "name=a|b".
static bool switchesOn(const PassCall &call, StringRef wanted) {
  auto [name, choices] = wanted.split('=');
  bool isOn = false;
  for (StringRef option : splitOptions(call))
    if (auto [key, value] = option.split('='); key == name) {
      value = value.trim("\"'{}");
      isOn =
          choices.empty()
              ? !llvm::is_contained(
                    ArrayRef<StringRef>{"false", "False", "FALSE", "0"}, value)
              : llvm::is_contained(llvm::split(choices, '|'), value);
    }
  return isOn;
}

Rounding roundingOf(const Registry &registry, ArrayRef<PassCall> pipeline) {
  Rounding rounding = Rounding::Kept;
  auto permit = [&](const PassEntry &entry) {
    rounding = Rounding(llvm::to_underlying(rounding) |
                        llvm::to_underlying(entry.rounding));
  };
  for (const PassCall &call : pipeline) {
    if (const PassEntry *entry = findPass(registry, call.name);
        entry && (entry->roundingOption.empty() ||
                  switchesOn(call, entry->roundingOption)))
      permit(*entry);
    // A schedule names the transform ops and the passes that it runs.
    if (!call.schedule.empty())
      for (const PassEntry &entry : registry.all<PassEntry>())
        if (entry.rounding != Rounding::Kept &&
            StringRef(call.schedule).contains(entry.name))
          permit(entry);
  }
  return rounding;
}

} // namespace passfuzz
