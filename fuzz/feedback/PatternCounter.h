//===- PatternCounter.h - Adding up the traces of cases ---------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_FEEDBACK_PATTERNCOUNTER_H
#define PASSFUZZ_FUZZ_FEEDBACK_PATTERNCOUNTER_H

#include "fuzz/feedback/PatternTrace.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz {

/// What one pass has done over some cases, in a form that can be sent.
struct PassCounts {
  struct Pattern {
    PatternName name;
    int64_t tried = 0, fired = 0;
    /// If not empty, a case in which it fired and that is worth keeping.
    std::string example;
  };
  std::string pass;
  int64_t reached = 0, changed = 0;
  std::vector<Pattern> patterns;
};

inline auto fieldsOf(PassCounts::Pattern &p) {
  return std::tie(p.name, p.tried, p.fired, p.example);
}
inline auto fieldsOf(PassCounts &c) {
  return std::tie(c.pass, c.reached, c.changed, c.patterns);
}

/// Each example adds a file to the corpus, so it must be much smaller than the
/// last, which has `oldSize` bytes, or 0 if there is none.
inline bool isBetterExample(size_t size, size_t oldSize) {
  return oldSize == 0 || 3 * size < 2 * oldSize;
}

class PatternCounter {
public:
  /// `example` is the case's text, or empty if it is not to be kept. Says
  /// whether it has become an example.
  bool add(const PatternTrace &trace, StringRef example);

  /// The counts since the last call. A fold is left out until it has fired,
  /// since most ops have none.
  std::vector<PassCounts> take();

private:
  struct Entry {
    int64_t tried = 0, fired = 0;
    std::string example;
    size_t exampleSize = 0;
    bool isNews = false, everFired = false;
  };
  struct Pass {
    int64_t reached = 0, changed = 0;
    DenseMap<uint64_t, Entry> entries;
  };

  DenseMap<uint64_t, PatternName> names;
  llvm::StringMap<Pass> passes;
};

/// Adds `counts` to `record`. `keep` gives an example its path.
void addCounts(CoverageRecord &record, const PassCounts &counts,
               function_ref<std::string(StringRef example)> keep);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_FEEDBACK_PATTERNCOUNTER_H
