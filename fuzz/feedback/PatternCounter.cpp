//===- PatternCounter.cpp - Adding up the traces of cases -----------------===//

#include "fuzz/feedback/PatternCounter.h"

namespace passfuzz {

bool PatternCounter::add(const PatternTrace &trace, StringRef example) {
  for (const PatternName &name : trace.names)
    names.try_emplace(name.id(), name);
  bool isKept = false;
  for (const PassTrace &run : trace.passes) {
    Pass &pass = passes[run.pass];
    ++pass.reached;
    pass.changed += run.changed;
    for (const PatternUse &use : run.uses) {
      Entry &entry = pass.entries[use.id];
      entry.tried += use.tried;
      entry.fired += use.fired;
      entry.everFired |= use.fired;
      entry.isNews = true;
      if (use.fired && !example.empty() &&
          isBetterExample(example.size(), entry.exampleSize)) {
        entry.example = example;
        entry.exampleSize = example.size();
        isKept = true;
      }
    }
  }
  return isKept;
}

std::vector<PassCounts> PatternCounter::take() {
  std::vector<PassCounts> all;
  for (auto &[name, pass] : passes) {
    if (pass.reached == 0)
      continue;
    PassCounts &counts =
        all.emplace_back(PassCounts{name.str(), std::exchange(pass.reached, 0),
                                    std::exchange(pass.changed, 0)});
    for (auto &[id, entry] : pass.entries)
      if (std::exchange(entry.isNews, false) &&
          (entry.everFired || !names[id].isFold()))
        counts.patterns.push_back({names[id], std::exchange(entry.tried, 0),
                                   std::exchange(entry.fired, 0),
                                   std::exchange(entry.example, "")});
  }
  return all;
}

void addCounts(CoverageRecord &record, const PassCounts &counts,
               function_ref<std::string(StringRef)> keep) {
  PassCoverage &pass = record.passes[counts.pass];
  pass.reached += counts.reached;
  pass.changed += counts.changed;
  for (const auto &[name, tried, fired, example] : counts.patterns) {
    PatternTally &tally = pass.patterns[name] += {tried, fired};
    if (!example.empty() &&
        isBetterExample(example.size(), tally.exampleSize)) {
      tally.example = keep(example);
      tally.exampleSize = example.size();
    }
  }
}

} // namespace passfuzz
