//===- Strategy.h - Choosing how the next case is made ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_STRATEGY_H
#define PASSFUZZ_FUZZ_SEARCH_STRATEGY_H

#include "fuzz/engine/Executor.h"
#include "fuzz/search/PatternSearch.h"
#include "fuzz/search/RareCases.h"
#include "fuzz/search/Scheduler.h"

#include "absl/time/time.h"

namespace passfuzz {

/// Shares time between the methods of making a case, by the new edges that each
/// has lately brought.
class Strategy {
public:
  enum Costing : uint8_t {
    /// A case costs the time that it took.
    ByClock,
    /// An estimate from its length, so that a seeded run repeats.
    ByLength
  };
  Strategy(const Plan &plan, Costing costing);

  /// Adds a method that aims at patterns. With a focus it takes most of the
  /// time.
  void aimAtPatterns(const Registry &registry, ArrayRef<Focus> focus);

  /// Lets the next case be a sibling of `text`, which has just run.
  void offerSibling(StringRef text, size_t target) {
    lastCase = {text.str(), target};
  }

  /// `parent` and `donor` are libFuzzer's picks from its corpus.
  CaseRequest next(StringRef parent, StringRef donor, uint64_t seed);

  /// Tells what was made for the last request.
  void expect(const CaseReply &made);

  /// What to watch in the next case that runs.
  Watch watch() const;

  /// Tells what patterns did on a case. Call it before `record`.
  void recordPatterns(StringRef text, const Outcome &outcome, bool mayBeParent);

  /// Tells what a case did, whether it was requested or not. With no `edges`,
  /// only its cost is learnt. A sibling has `changed` its program only if it
  /// has a new result.
  void record(StringRef text, bool changed, ArrayRef<uint32_t> edges);

private:
  /// Moving averages for one method: how often its cases are novel, and their
  /// cost in seconds. They start out optimistic.
  struct Record {
    double yield = 0.1, cost = 0.003;
  };
  /// A request whose case has yet to be recorded.
  struct Pending {
    size_t method;
    /// For a generated program.
    size_t target;
    RareCase *rare;
    absl::Duration since;
    CaseReply made;
    std::optional<uint64_t> pattern;
    /// For a sibling.
    size_t parentTarget = 0;
  };
  struct LastCase {
    std::string text;
    size_t target;
  };

  const Plan &plan;
  Costing costing;
  std::optional<PatternSearch> patterns;
  Watch focusWatch;
  Scheduler scheduler;
  RareCases rareCases;
  std::vector<Record> records;
  std::optional<Pending> pending;
  std::optional<LastCase> lastCase;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_STRATEGY_H
