//===- Strategy.cpp - Choosing how the next case is made ------------------===//

#include "fuzz/Strategy.h"

namespace passfuzz {

Order Strategy::next(StringRef parent, StringRef donor, uint64_t seed) {
  // libFuzzer offers a donor every other time, which is more than splices
  // repay.
  constexpr double freshShare = 0.4, spliceShare = 0.15;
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
  if (std::optional<size_t> target = std::exchange(freshTarget, std::nullopt))
    scheduler.record(*target, changed, novel);
}

} // namespace passfuzz
