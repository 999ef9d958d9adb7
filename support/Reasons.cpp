//===- Reasons.cpp - Counting why things did not work ---------------------===//

#include "support/Reasons.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

void Reasons::add(StringRef text, int64_t count) {
  constexpr size_t mostEntries = 2000;
  sum += count;
  std::string key = text.str();
  std::erase_if(key, llvm::isDigit);
  auto entry = std::ranges::lower_bound(entries, key, {}, &Entry::key);
  if (entry != entries.end() && entry->key == key)
    entry->count += count;
  else if (entries.size() < mostEntries)
    entries.insert(entry, {std::move(key), text.str(), count});
}

Reasons &Reasons::operator+=(const Reasons &other) {
  int64_t total = sum + other.sum;
  for (const Entry &entry : other.entries)
    add(entry.text, entry.count);
  sum = total;
  return *this;
}

std::vector<Reasons::Entry> Reasons::commonest(size_t most) const {
  std::vector<Entry> sorted = entries;
  std::ranges::sort(sorted, {}, [](const Entry &entry) {
    return std::pair(-entry.count, StringRef(entry.key));
  });
  sorted.resize(std::min(sorted.size(), most));
  return sorted;
}

} // namespace passfuzz
