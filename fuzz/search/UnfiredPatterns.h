//===- UnfiredPatterns.h - Patterns that no case has tested -----*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_UNFIREDPATTERNS_H
#define PASSFUZZ_FUZZ_SEARCH_UNFIREDPATTERNS_H

#include "fuzz/search/Shares.h"
#include "passfuzz/support/Pipeline.h"
#include "passfuzz/support/Random.h"
#include "triage/store/CoverageRecord.h"

namespace passfuzz {

/// Each pattern that a pass offers has a share of time, until it fires.
/// Patterns are numbered as their shares are.
class UnfiredPatterns {
public:
  /// A target that writes the pattern's root, and the options or the schedule
  /// with which its pass offers the pattern.
  struct Offer {
    size_t target;
    PassCall call;
    double weight;
    bool takesSmall;
  };

  void add(const PatternName &pattern, Offer offer);
  void noteFiring(uint64_t id);
  bool hasFired(uint64_t id) const { return fired.contains(id); }

  const PatternName &name(size_t number) const { return all[number].name; }
  bool isOpen(size_t number, bool isSmall) const;
  /// The pattern must be open.
  const Offer &drawOffer(size_t number, bool isSmall, Random &random) const;

  SplitShares shares;

private:
  struct Entry {
    PatternName name;
    std::vector<Offer> offers;
  };

  std::vector<Entry> all;
  DenseMap<uint64_t, size_t> numbers;
  DenseSet<uint64_t> fired;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_UNFIREDPATTERNS_H
