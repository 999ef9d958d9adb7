//===- KnownCauses.cpp - Which sightings are worth reducing ---------------===//

#include "fuzz/KnownCauses.h"

namespace passfuzz {

void KnownCauses::add(const Finding &finding) {
  std::vector<Finding> &findings = sites[finding.site].findings;
  auto namesake = llvm::find_if(
      findings, [&](const Finding &other) { return other.id == finding.id; });
  if (namesake == findings.end())
    findings.push_back(finding);
  else if (finding.improvesOn(*namesake))
    *namesake = finding;
}

const Finding *KnownCauses::find(StringRef id) const {
  for (const auto &site : sites)
    for (const Finding &finding : site.second.findings)
      if (finding.id == id)
        return &finding;
  return nullptr;
}

const Finding *KnownCauses::likelyCause(const Diagnosis &sighting) const {
  auto site = sites.find(sighting.site());
  if (site == sites.end())
    return nullptr;
  const Finding *best = nullptr;
  for (const Finding &finding : site->second.findings)
    if (includes(sighting.blame.traits, distinguishingTraits(finding)) &&
        (!best || finding.traits.size() > best->traits.size()))
      best = &finding;
  return best;
}

const Finding *KnownCauses::neighbour(const Diagnosis &sighting) const {
  auto site = sites.find(sighting.site());
  return site == sites.end() || site->second.findings.empty()
             ? nullptr
             : &site->second.findings.front();
}

bool KnownCauses::shouldTriage(const Diagnosis &sighting, double triageShare) {
  Site &site = sites[sighting.site()];
  // A hang takes half a minute to confirm, and is seldom a pass's second.
  bool hangsAgain =
      sighting.judgement.verdict == Verdict::Hang && !site.findings.empty();
  bool isStrange = !likelyCause(sighting);
  Backoff &backoff = isStrange ? site.strange : site.familiar;
  // What fits no known cause comes first, until that has misled us a few times.
  if (isStrange && !hangsAgain &&
      (site.findings.empty()
           ? backoff.fruitless == 0
           : backoff.fruitless < 2 && triageShare < 3 * triageBudget))
    return true;
  // A named culprit leaves little to learn but a smaller reproducer.
  int64_t wait = sighting.blame.culprit.empty() && !hangsAgain
                     ? 1 << std::min(backoff.fruitless / 2, 12)
                     : 16 << std::min(2 * backoff.fruitless, 12);
  return ++backoff.skipped >= wait &&
         triageShare < (isStrange ? 1.4 : 1) * triageBudget;
}

void KnownCauses::recordTriage(const Diagnosis &sighting, bool fruitful) {
  Site &site = sites[sighting.site()];
  Backoff &backoff = likelyCause(sighting) ? site.familiar : site.strange;
  backoff = {fruitful ? 0 : backoff.fruitless + 1, 0};
}

} // namespace passfuzz
