//===- RareCases.cpp - Cases that reached rare edges ----------------------===//

#include "fuzz/search/RareCases.h"

namespace passfuzz {

void RareCase::charge(const CaseResult &followUp) {
  spent += followUp.cost;
  // The less there is around the part that matters, the more edits touch it.
  if (followUp.text.size() < text.size() && followUp.changed == changed &&
      llvm::all_of(edges, [&](uint32_t edge) {
        return llvm::is_contained(followUp.edges, edge);
      })) {
    text = followUp.text;
    cost = std::min(cost, followUp.cost);
  }
}

RareCase *RareCases::count(const CaseResult &result) {
  SmallVector<uint32_t> fresh;
  for (uint32_t edge : result.edges) {
    if (edge >= hitCounts.size())
      hitCounts.resize(edge + 1);
    if (hitCounts[edge] == 0)
      fresh.push_back(edge);
    hitCounts[edge] += hitCounts[edge] < UINT16_MAX;
  }
  if (fresh.empty())
    return nullptr;

  constexpr size_t sampleSize = 4;
  RareCase &rare = all.emplace_back(
      RareCase{result.text.str(), result.cost, result.changed});
  for (size_t at = 0; at < fresh.size();
       at += llvm::divideCeil(fresh.size(), sampleSize))
    rare.edges.push_back(fresh[at]);
  return &rare;
}

double RareCases::promiseOf(const RareCase &rare) const {
  // As if each had had a few cases already, so that the first do not decide.
  constexpr double headStart = 4;
  double rarity = 0;
  for (uint32_t edge : rare.edges)
    rarity += 1 / (hitCounts[edge] + headStart);
  // A case that the pass leaves alone is cheap, and cannot be miscompiled.
  constexpr double ifUnchanged = 0.25;
  return (rare.changed ? 1 : ifUnchanged) * rarity /
         (rare.spent + headStart * rare.cost);
}

RareCase *RareCases::draw(Random &random, bool mustBeGenerated) {
  // The best of a few takes no longer after a night than after a minute.
  constexpr int contenders = 16;
  RareCase *best = nullptr;
  for (int round = 0; round < contenders && !all.empty(); ++round) {
    RareCase &rare = all[random.below(all.size())];
    if ((rare.kin || !mustBeGenerated) &&
        (!best || promiseOf(rare) > promiseOf(*best)))
      best = &rare;
  }
  return best;
}

} // namespace passfuzz
