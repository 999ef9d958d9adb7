//===- KnownCauses.cpp - Which failures are worth reducing ----------------===//

#include "fuzz/campaign/KnownCauses.h"

#include "triage/group/Grouping.h"

namespace passfuzz {

void KnownCauses::add(const Finding &finding) {
  std::vector<Finding> &findings = sites[finding.site].findings;
  auto sameId = llvm::find_if(
      findings, [&](const Finding &other) { return other.id == finding.id; });
  if (sameId == findings.end())
    findings.push_back(finding);
  else if (finding.improvesOn(*sameId))
    *sameId = finding;
}

const Finding *KnownCauses::find(StringRef id) const {
  for (const auto &site : sites)
    for (const Finding &finding : site.second.findings)
      if (finding.id == id)
        return &finding;
  return nullptr;
}

SmallVector<const Finding *>
KnownCauses::select(function_ref<bool(const Finding &)> test) const {
  SmallVector<const Finding *> found;
  for (const auto &site : sites)
    for (const Finding &finding : site.second.findings)
      if (test(finding))
        found.push_back(&finding);
  llvm::sort(found, [](auto *a, auto *b) { return a->id < b->id; });
  return found;
}

void KnownCauses::addOtherPass(StringRef id, StringRef pass) {
  for (auto &site : sites)
    for (Finding &finding : site.second.findings)
      if (finding.id == id)
        finding.addOtherPass(pass);
}

void KnownCauses::addRepeat(Finding repeat, StringRef id) {
  repeat.id = id;
  std::vector<Finding> &repeats = sites[repeat.site].repeats;
  if (std::ranges::count(repeats, repeat.traits, &Finding::traits) == 0)
    repeats.push_back(std::move(repeat));
}

const Finding *KnownCauses::likelyCause(const Diagnosis &failure) const {
  for (auto [number, name] : llvm::enumerate(possibleSites(failure))) {
    auto site = sites.find(name);
    if (site == sites.end())
      continue;
    const Finding *best = nullptr;
    for (const Finding &finding : llvm::concat<const Finding>(
             site->second.findings, site->second.repeats))
      if (includes(failure.blame.traits, distinguishingTraits(finding)) &&
          (number == 0 || mayShareCause(finding, failure)) &&
          (!best || finding.traits.size() > best->traits.size()))
        best = &finding;
    if (best)
      return best;
  }
  SmallVector<const Finding *> listing = select([&](const Finding &stored) {
    const Blame &blame = failure.blame;
    // The case is not reduced yet, so it may have more traits than its cause.
    return llvm::is_contained(stored.otherPasses, blame.pass) &&
           resembles({.verdict = failure.judgement.verdict,
                      .pass = blame.pass,
                      .culprit = blame.culprit.key(),
                      .traits = includes(blame.traits, stored.traits)
                                    ? stored.traits
                                    : blame.traits},
                     stored);
  });
  return listing.empty() ? nullptr : listing.front();
}

const Finding *KnownCauses::neighbour(const Diagnosis &failure) const {
  auto site = sites.find(failure.site());
  return site == sites.end() || site->second.findings.empty()
             ? nullptr
             : &site->second.findings.front();
}

bool KnownCauses::shouldTriage(const Diagnosis &failure, double triageShare) {
  Site &site = sites[failure.site()];
  // A hang takes half a minute to confirm, and is seldom a pass's second.
  bool hangsAgain =
      failure.judgement.verdict == Verdict::Hang && !site.findings.empty();
  bool isUnrecognized = !likelyCause(failure);
  Backoff &backoff = isUnrecognized ? site.unrecognized : site.recognized;
  // What fits no known cause comes first, until that has misled us a few times.
  if (isUnrecognized && !hangsAgain &&
      (site.findings.empty()
           ? backoff.misses == 0
           : backoff.misses < 2 && triageShare < 3 * triageBudget))
    return true;
  // A named culprit leaves little to learn but a smaller reproducer.
  int64_t wait = failure.blame.culprit.isUnknown() && !hangsAgain
                     ? 1 << std::min(backoff.misses / 2, 12)
                     : 16 << std::min(2 * backoff.misses, 12);
  return ++backoff.skipped >= wait &&
         triageShare < (isUnrecognized ? 1.4 : 1) * triageBudget;
}

void KnownCauses::recordTriage(const Diagnosis &failure, bool foundNew) {
  Site &site = sites[failure.site()];
  Backoff &backoff = likelyCause(failure) ? site.recognized : site.unrecognized;
  backoff = {foundNew ? 0 : backoff.misses + 1, 0};
}

} // namespace passfuzz
