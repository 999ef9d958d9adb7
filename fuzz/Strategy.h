//===- Strategy.h - Choosing how the next case is made ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_STRATEGY_H
#define PASSFUZZ_FUZZ_STRATEGY_H

#include "fuzz/Breeder.h"
#include "fuzz/Scheduler.h"

namespace passfuzz {

/// Decides between a fresh program, a mutant and a splice, and learns from what
/// becomes of them.
class Strategy {
public:
  explicit Strategy(const Plan &plan) : scheduler(plan) {}

  Order next(StringRef parent, StringRef donor, uint64_t seed);

  /// Tells what the case of the last order did.
  void record(bool changed, bool novel);

private:
  Scheduler scheduler;
  /// The target of the last order, if that was for a fresh program.
  std::optional<size_t> freshTarget;
  bool awaitsOutcome = false;
  /// Moving averages for one kind of case: how often it is novel, and what it
  /// costs.
  struct Record {
    double yield = 0.1, cost = 1;
  } fresh, mutant;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_STRATEGY_H
