//===- Policy.cpp - One program's features and weights --------------------===//

#include "passfuzz/generators/Policy.h"

namespace passfuzz {

Policy::Policy(Random &random, Aim aim)
    : random(random), aim(aim), breadth(random.pick({0.2, 0.35, 0.5, 0.8})) {}

bool Policy::aimsAt(StringRef feature) const {
  return llvm::is_contained(aim, feature) ||
         llvm::is_contained(aim, feature.split('.').first);
}

double Policy::scale(StringRef feature) {
  auto [entry, fresh] = scales.try_emplace(feature, 0);
  if (fresh && random.chance(aimsAt(feature) ? 0.9 : breadth))
    entry->second = random.real(0.3, 1.7) / breadth;
  return entry->second;
}

double Policy::weight(StringRef feature, double base) {
  constexpr double aimedBoost = 12;
  return base * scale(feature) * (aimsAt(feature) ? aimedBoost : 1);
}

bool Policy::wants(StringRef feature, double base) {
  double probability = base * scale(feature);
  if (probability > 0 && aimsAt(feature))
    probability = std::max(probability, 0.6);
  if (!random.chance(std::min(probability, 0.9)))
    return false;
  use(feature);
  return true;
}

void Policy::use(StringRef feature) {
  if (!llvm::is_contained(usedFeatures, feature))
    usedFeatures.push_back(feature.str());
}

} // namespace passfuzz
