//===- Reasons.h - Counting why things did not work -------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_REASONS_H
#define PASSFUZZ_SUPPORT_REASONS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Reasons that differ only in their numbers count as one, in the words of the
/// first.
class Reasons {
public:
  struct Entry {
    std::string key, text;
    int64_t count = 0;
    friend auto fieldsOf(Entry &e) { return std::tie(e.key, e.text, e.count); }
  };

  void add(StringRef text, int64_t count = 1);
  Reasons &operator+=(const Reasons &other);

  int64_t total() const { return sum; }
  /// At most `most` of them, the commonest first.
  std::vector<Entry> commonest(size_t most) const;

  friend auto fieldsOf(Reasons &r) { return std::tie(r.entries, r.sum); }

private:
  /// Sorted by key. Past a limit, new reasons count only in `sum`.
  std::vector<Entry> entries;
  int64_t sum = 0;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_REASONS_H
