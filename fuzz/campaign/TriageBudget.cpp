//===- TriageBudget.cpp - Which failures to reduce first ------------------===//

#include "fuzz/campaign/TriageBudget.h"

namespace passfuzz {

bool TriageBudget::Site::looksFamiliar(const Diagnosis &failure) const {
  return llvm::any_of(kept, [&](const Traits &traits) {
    return includes(failure.blame.traits, traits);
  });
}

bool TriageBudget::admits(const Diagnosis &failure, double share,
                          bool isDecisive) {
  // With no culprit, only the reduced program tells one fault from another. But
  // a hang is slow to confirm.
  bool isHang = failure.judgement.verdict == Verdict::Hang,
       mayBeAnother = failure.blame.culprit.isUnknown() && !isHang;
  if (!hasSeen(failure) || (isDecisive && mayBeAnother))
    return true;
  Site &site = sites[keyOf(failure)];
  bool isFamiliar = site.looksFamiliar(failure);
  Backoff &backoff = isFamiliar ? site.familiar : site.unfamiliar;
  // What looks new comes first, until that has misled us a few times.
  if (!isFamiliar && backoff.misses < 2 && share < 3 * usualShare)
    return true;
  int doublings = mayBeAnother ? backoff.misses / 2 : 4 + 2 * backoff.misses;
  int64_t wait = 1 << std::min(doublings, isDecisive && !isHang ? 4 : 14);
  return ++backoff.skipped >= wait &&
         share < (isFamiliar ? 1 : 1.4) * usualShare;
}

void TriageBudget::record(const Diagnosis &failure, const Traits &essence,
                          bool isNew) {
  bool isFirst = !hasSeen(failure);
  Site &site = sites[keyOf(failure)];
  Backoff &backoff =
      site.looksFamiliar(failure) ? site.familiar : site.unfamiliar;
  backoff = {isNew || isFirst ? 0 : backoff.misses + 1, 0};
  Traits kept;
  std::ranges::set_intersection(failure.blame.traits, essence,
                                std::back_inserter(kept));
  if (!llvm::is_contained(site.kept, kept))
    site.kept.push_back(std::move(kept));
}

} // namespace passfuzz
