//===- PairLog.h - Which ops have fed which ---------------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_PAIRLOG_H
#define PASSFUZZ_GENERATORS_SMALL_PAIRLOG_H

#include "passfuzz/Registry.h"

#include <bitset>
#include <map>
#include <set>

namespace passfuzz::small {

/// An op, and one of its dialect that takes its result. With no consumer it
/// stands for the op alone.
struct OpPair {
  std::string producer, consumer;
};
inline auto fieldsOf(OpPair &p) { return std::tie(p.producer, p.consumer); }

/// For each op, the consumers that it has a pair with.
using OpPairs = std::map<std::string, std::set<std::string>>;

/// The ops of `dialects` that the interpreter runs, with the pairs that fit:
/// see `Enumerator::fits`. It takes a few seconds.
OpPairs findFittingPairs(const Registry &registry,
                         const std::set<StringRef> &dialects);

/// The ops and pairs that programs have had. It is plain data, and so can
/// outlast a process. One pair in thousands has the hash of another.
class PairLog {
public:
  bool has(StringRef producer, StringRef consumer = "") const {
    return seen[placeOf(producer, consumer)];
  }
  /// Appends the pairs of `program` that no earlier program had.
  void note(ModuleOp program, std::vector<OpPair> &news);

private:
  static constexpr size_t size = 1 << 26;
  static size_t placeOf(StringRef producer, StringRef consumer);

  std::bitset<size> seen;
};

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_PAIRLOG_H
