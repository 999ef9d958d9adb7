//===- Scheduler.h - Giving time to the targets that repay it ---*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H
#define PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H

#include "fuzz/cases/Plan.h"

namespace passfuzz {

/// Draws targets for fresh programs. It favours those whose recent cases
/// reached new edges and were changed by the pass, and never starves one. It
/// counts cases, not time, so that a seeded run repeats.
class Scheduler {
public:
  explicit Scheduler(const Plan &plan)
      : plan(plan), records(plan.targets().size()) {}

  size_t draw(Random &random) const;
  void record(size_t target, bool changed, bool novel);

  /// A target for a sibling of a case of `parent`: one with the same generator
  /// and stage. `promise` is the chance that it gives a new result.
  struct Sibling {
    size_t target;
    double promise;
  };
  Sibling drawSibling(size_t parent, Random &random) const;
  void recordSibling(size_t parent, size_t target, bool hasNewResult);

private:
  /// Moving averages, which start out optimistic.
  struct Record {
    double changed = 1, novel = 1;
    /// A pass may act on one program in hundreds, which an average forgets.
    bool everChanged = false;
    /// How often it gives a new result as a sibling: on the programs of other
    /// passes, and on those of its own.
    double asSibling[2] = {0.5, 0.5};
  };
  bool sharePasses(size_t a, size_t b) const {
    return haveSamePasses(plan.targets()[a].pipeline,
                          plan.targets()[b].pipeline);
  }

  const Plan &plan;
  std::vector<Record> records;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H
