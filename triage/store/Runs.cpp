//===- Runs.cpp - The runs that a campaign is the sum of ------------------===//

#include "triage/store/Runs.h"

#include "support/Files.h"

#include "absl/time/clock.h"

#include <random>

namespace passfuzz {

std::string newRunId() {
  return formatv("{0:x-8}{1:x-8}", absl::ToUnixSeconds(absl::Now()),
                 std::random_device()());
}

std::vector<Statistics> loadRuns(StringRef folder, const Statistics &sum,
                                 ArrayRef<Finding> findings) {
  std::vector<Statistics> runs;
  for (StringRef id : sum.runs)
    if (absl::StatusOr<Statistics> run = loadRun(folder, id); run.ok())
      runs.push_back(std::move(*run));
  if (!runs.empty() && runs.size() == sum.runs.size())
    return runs;

  Statistics whole = sum;
  whole.runs = {digest(readFile(statisticsPath(folder)).value_or(""))};
  for (const Finding &finding : findings)
    whole.hits[finding.id] = finding.hits;
  return {std::move(whole)};
}

Statistics runOf(const Finding &finding) {
  return {.runs = {digest(formatv("{0} {1} {2:F6} {3}", finding.id,
                                  finding.hits, finding.seconds, finding.seen)
                              .str())},
          .hits = {{finding.id, finding.hits}}};
}

} // namespace passfuzz
