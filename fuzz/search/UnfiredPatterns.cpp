//===- UnfiredPatterns.cpp - Patterns that no case has tested -------------===//

#include "fuzz/search/UnfiredPatterns.h"

namespace passfuzz {

void UnfiredPatterns::add(const PatternName &pattern, Offer offer) {
  auto [number, isNew] = numbers.try_emplace(pattern.id(), all.size());
  if (isNew) {
    all.push_back({pattern});
    shares.add(1, 1, /*delay=*/1e-5);
  }
  std::vector<Offer> &offers = all[number->second].offers;
  auto old = std::ranges::find(offers, offer.target, &Offer::target);
  if (old == offers.end())
    offers.push_back(std::move(offer));
  // The fewer steps a schedule has, the more programs it suits.
  else if (offer.call.schedule.size() <= old->call.schedule.size())
    *old = std::move(offer);
}

void UnfiredPatterns::noteFiring(uint64_t id) {
  if (auto number = numbers.find(id);
      fired.insert(id).second && number != numbers.end())
    shares.remove(number->second);
}

bool UnfiredPatterns::isOpen(size_t number, bool isSmall) const {
  return !isSmall ||
         llvm::any_of(all[number].offers, std::mem_fn(&Offer::takesSmall));
}

const UnfiredPatterns::Offer &
UnfiredPatterns::drawOffer(size_t number, bool isSmall, Random &random) const {
  ArrayRef<Offer> offers = all[number].offers;
  return offers[random.weighted(
      llvm::map_to_vector(offers, [&](const Offer &offer) {
        return offer.weight * (!isSmall || offer.takesSmall);
      }))];
}

} // namespace passfuzz
