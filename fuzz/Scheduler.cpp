//===- Scheduler.cpp - Giving time to the targets that repay it -----------===//

#include "fuzz/Scheduler.h"

namespace passfuzz {

size_t Scheduler::draw(Random &random) const {
  constexpr double floorIfIdle = 0.02, floorIfEverChanged = 0.3,
                   floorOfNovel = 0.1;
  SmallVector<double, 256> weights;
  for (auto [target, record] : llvm::zip_equal(plan.targets(), records))
    weights.push_back(
        target.weight *
        (std::sqrt(record.changed) +
         (record.everChanged ? floorIfEverChanged : floorIfIdle)) *
        (record.novel + floorOfNovel));
  return random.weighted(weights);
}

void Scheduler::record(size_t target, bool changed, bool novel) {
  constexpr double memory = 16;
  Record &record = records[target];
  record.everChanged |= changed;
  record.changed += (changed - record.changed) / memory;
  record.novel += (novel - record.novel) / memory;
}

} // namespace passfuzz
