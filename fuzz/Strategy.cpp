//===- Strategy.cpp - Choosing how the next case is made ------------------===//

#include "fuzz/Strategy.h"

namespace passfuzz {

Order Strategy::next(StringRef parent, StringRef donor, uint64_t seed) {
  // libFuzzer offers a donor every other time, which is more than splices
  // repay.
  constexpr double spliceShare = 0.15;
  // Once neither finds new edges, fresh programs are the likelier to find bugs.
  double timeShare = std::clamp(
      (fresh.yield + 0.007) / (fresh.yield + mutant.yield + 0.01), 0.45, 0.8);
  // A share of time, not of cases: where a pass changes few fresh programs and
  // most mutants, the mutants would take it all.
  double freshShare =
      1 / (1 + (1 - timeShare) / timeShare * fresh.cost / mutant.cost);
  awaitsOutcome = true;
  Random random(seed);
  freshTarget.reset();
  if (!looksLikeCase(parent) || random.chance(freshShare)) {
    freshTarget = scheduler.draw(random);
    return {Order::Fresh, random.bits(), *freshTarget};
  }
  if (!donor.empty() && random.chance(spliceShare))
    return {Order::Splice, random.bits(), 0, parent.str(), donor.str()};
  return {Order::Mutate, random.bits(), 0, parent.str()};
}

void Strategy::record(bool changed, bool novel) {
  constexpr double memory = 100;
  if (!std::exchange(awaitsOutcome, false))
    return;
  // A changed case goes through the JIT. Counting that, and not reading a
  // clock, lets a seeded run repeat.
  constexpr double costIfChanged = 6;
  Record &record = freshTarget ? fresh : mutant;
  record.yield += (novel - record.yield) / memory;
  record.cost += ((changed ? costIfChanged : 1) - record.cost) / memory;
  if (freshTarget)
    scheduler.record(*freshTarget, changed, novel);
}

} // namespace passfuzz
