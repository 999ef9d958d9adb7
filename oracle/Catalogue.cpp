//===- Catalogue.cpp - What is known about each upstream pass -------------===//

#include "oracle/Catalogue.h"

namespace passfuzz {

ArrayRef<PassEntry> catalogue() {
  static const std::vector<PassEntry> entries = [] {
    std::vector<PassEntry> all;
    for (auto family : {generalPasses, linalgPasses, loopPasses, tosaPasses})
      llvm::append_range(all, family());
    llvm::sort(all, [](const PassEntry &a, const PassEntry &b) {
      return a.name < b.name;
    });
    return all;
  }();
  return entries;
}

const PassEntry *findPass(StringRef name) {
  const PassEntry *entry = llvm::partition_point(
      catalogue(), [&](const PassEntry &other) { return other.name < name; });
  return entry != catalogue().end() && entry->name == name ? entry : nullptr;
}

Rounding roundingOf(ArrayRef<PassCall> pipeline) {
  Rounding rounding = Rounding::Kept;
  for (const PassCall &call : pipeline)
    if (const PassEntry *entry = findPass(call.name);
        entry &&
        StringRef(call.options.value_or("")).contains(entry->roundingOption))
      rounding = Rounding(llvm::to_underlying(rounding) |
                          llvm::to_underlying(entry->rounding));
  return rounding;
}

} // namespace passfuzz
