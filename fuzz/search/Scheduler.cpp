//===- Scheduler.cpp - Giving time to the targets that repay it -----------===//

#include "fuzz/search/Scheduler.h"

namespace passfuzz {

/// The cases that a moving average remembers.
constexpr double memory = 16;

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
  Record &record = records[target];
  record.everChanged |= changed;
  record.changed += (changed - record.changed) / memory;
  record.novel += (novel - record.novel) / memory;
}

Scheduler::Sibling Scheduler::drawSibling(size_t parent, Random &random) const {
  ArrayRef<Target> targets = plan.targets();
  size_t target = parent;
  // The program is aimed at the parent's passes, so those get half of the
  // draws.
  if (random.chance(0.5)) {
    SmallVector<double, 256> weights;
    for (const Target &other : targets)
      weights.push_back(other.weight *
                        (other.generator == targets[parent].generator &&
                         other.stage == targets[parent].stage));
    target = random.weighted(weights);
  }
  return {target, records[target].asSibling[sharePasses(parent, target)]};
}

void Scheduler::recordSibling(size_t parent, size_t target, bool hasNewResult) {
  double &average = records[target].asSibling[sharePasses(parent, target)];
  average += (hasNewResult - average) / memory;
}

} // namespace passfuzz
