//===- Strategy.cpp - Choosing how the next case is made ------------------===//

#include "fuzz/Strategy.h"

namespace passfuzz {

Order Strategy::next(StringRef parent, StringRef donor, uint64_t seed) {
  // libFuzzer offers a donor every other time, which is more than splices
  // repay.
  constexpr double spliceShare = 0.15;
  // Once neither finds new edges, fresh programs are the likelier to find bugs.
  double freshShare = std::clamp(
      (freshYield + 0.007) / (freshYield + mutantYield + 0.01), 0.25, 0.8);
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
  double &yield = freshTarget ? freshYield : mutantYield;
  yield += (novel - yield) / memory;
  if (freshTarget)
    scheduler.record(*freshTarget, changed, novel);
}

} // namespace passfuzz
