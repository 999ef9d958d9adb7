//===- Docket.cpp - Which sightings are worth reducing --------------------===//

#include "fuzz/Docket.h"

namespace passfuzz {

void Docket::add(const Finding &finding) {
  std::vector<Finding> &findings = sites[finding.site].findings;
  auto namesake = llvm::find_if(
      findings, [&](const Finding &other) { return other.id == finding.id; });
  if (namesake == findings.end())
    findings.push_back(finding);
  else if (finding.improvesOn(*namesake))
    *namesake = finding;
}

const Finding *Docket::find(StringRef id) const {
  for (const auto &site : sites)
    for (const Finding &finding : site.second.findings)
      if (finding.id == id)
        return &finding;
  return nullptr;
}

const Finding *Docket::likelyCause(const Answer &sighting) const {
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

const Finding *Docket::neighbour(const Answer &sighting) const {
  auto site = sites.find(sighting.site());
  return site == sites.end() || site->second.findings.empty()
             ? nullptr
             : &site->second.findings.front();
}

bool Docket::shouldTriage(const Answer &sighting, double triageShare) {
  constexpr double budget = 0.15;
  Site &site = sites[sighting.site()];
  // What fits no known cause comes first, until that has misled us a few times.
  bool looksNew = !likelyCause(sighting);
  if (looksNew && site.fruitless < (site.findings.empty() ? 1 : 3) &&
      (site.findings.empty() || triageShare < 3 * budget))
    return true;
  // A named culprit leaves little to learn but a smaller reproducer.
  int64_t wait =
      int64_t(sighting.blame.culprit.empty() ? 1 : 8)
      << std::min(looksNew ? site.fruitless / 2 : site.fruitless, 12);
  return ++site.skipped >= wait && triageShare < budget;
}

void Docket::recordTriage(const Answer &sighting, bool fruitful) {
  Site &site = sites[sighting.site()];
  site.fruitless = fruitful ? 0 : site.fruitless + 1;
  site.skipped = 0;
}

} // namespace passfuzz
