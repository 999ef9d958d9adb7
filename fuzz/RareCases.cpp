//===- RareCases.cpp - Cases that reached rare edges ----------------------===//

#include "fuzz/RareCases.h"

namespace passfuzz {

void RareCase::charge(const Visit &followUp) {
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

RareCase *RareCases::count(const Visit &visit) {
  SmallVector<uint32_t> fresh;
  for (uint32_t edge : visit.edges) {
    if (edge >= visits.size())
      visits.resize(edge + 1);
    if (visits[edge] == 0)
      fresh.push_back(edge);
    visits[edge] += visits[edge] < UINT16_MAX;
  }
  if (fresh.empty())
    return nullptr;

  constexpr size_t sampleSize = 4;
  RareCase &lead =
      all.emplace_back(RareCase{visit.text.str(), visit.cost, visit.changed});
  for (size_t at = 0; at < fresh.size();
       at += llvm::divideCeil(fresh.size(), sampleSize))
    lead.edges.push_back(fresh[at]);
  return &lead;
}

double RareCases::promiseOf(const RareCase &lead) const {
  // As if each had had a few cases already, so that the first do not decide.
  constexpr double headStart = 4;
  double rarity = 0;
  for (uint32_t edge : lead.edges)
    rarity += 1 / (visits[edge] + headStart);
  // A case that the pass leaves alone is cheap, and cannot be miscompiled.
  constexpr double ifUnchanged = 0.25;
  return (lead.changed ? 1 : ifUnchanged) * rarity /
         (lead.spent + headStart * lead.cost);
}

RareCase *RareCases::draw(Random &random, bool mustHaveKin) {
  // The best of a few takes no longer after a night than after a minute.
  constexpr int contenders = 16;
  RareCase *best = nullptr;
  for (int round = 0; round < contenders && !all.empty(); ++round) {
    RareCase &lead = all[random.below(all.size())];
    if ((lead.kin || !mustHaveKin) &&
        (!best || promiseOf(lead) > promiseOf(*best)))
      best = &lead;
  }
  return best;
}

} // namespace passfuzz
