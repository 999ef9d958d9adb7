//===- Summary.cpp - Several campaigns, added up --------------------------===//

#include "triage/Summary.h"

#include "support/Files.h"

#include "llvm/Support/FileSystem.h"

#include <set>

namespace passfuzz {

namespace fs = llvm::sys::fs;

static void add(Tally &sum, const Tally &tally) {
  sum += tally;
  sum.edges = std::max(sum.edges, tally.edges);
}

static void add(Statistics &sum, const Statistics &statistics) {
  sum.seconds += statistics.seconds;
  sum.workerSeconds += statistics.workerSeconds;
  sum.triageSeconds += statistics.triageSeconds;
  add(sum.total, statistics.total);
  for (const auto &[name, tally] : statistics.passes)
    add(sum.passes[name], tally);
  for (const auto &[name, tally] : statistics.mutators) {
    sum.mutators[name].tried += tally.tried;
    sum.mutators[name].valid += tally.valid;
    sum.mutators[name].novel += tally.novel;
  }
  for (const auto &[id, hits] : statistics.knownHits)
    sum.knownHits[id] += hits;
}

static void merge(Summary::Cause &cause, Summary::Cause other) {
  if (other.finding.improvesOn(cause.finding))
    std::swap(cause, other);
  cause.finding.hits += other.finding.hits;
  cause.finding.seconds =
      std::min(cause.finding.seconds, other.finding.seconds);
}

absl::StatusOr<Summary> summarize(ArrayRef<std::string> folders) {
  std::set<fs::UniqueID> seen;
  auto isNew = [&](const Twine &path) {
    fs::UniqueID id;
    return fs::getUniqueID(path, id) || seen.insert(id).second;
  };

  Summary summary;
  std::map<std::string, Summary::Cause> byId;
  for (const std::string &folder : folders) {
    if (!fs::is_directory(folder))
      return badInput(folder + (fs::exists(folder) ? " is not a folder"
                                                   : " does not exist"));
    std::vector<std::string> paths = findFindingFolders(folder);
    bool isCampaign = fs::exists(joinPath(folder, "campaign.json"));
    if (!isCampaign && paths.empty())
      return badInput(folder + " holds no campaign and no finding: give the "
                               "--out folder of 'passfuzz run'");
    if (!isNew(folder))
      continue;

    summary.folders.push_back({folder, paths.size()});
    if (isCampaign) {
      absl::StatusOr<Statistics> statistics = loadStatistics(folder);
      if (!statistics.ok())
        return statistics.status();
      add(summary.sum, *statistics);
      summary.folders.back().statistics = std::move(*statistics);
    }
    for (const std::string &path : paths) {
      if (!isNew(joinPath(path, "finding.json")))
        continue;
      absl::StatusOr<Finding> finding = loadFinding(path);
      if (!finding.ok())
        return finding.status();
      Summary::Cause cause{*finding, path};
      if (auto [old, added] = byId.emplace(finding->id, cause); !added)
        merge(old->second, std::move(cause));
    }
  }

  llvm::append_range(summary.causes, llvm::make_second_range(byId));
  std::ranges::sort(summary.causes, {}, [](const Summary::Cause &cause) {
    const Finding &finding = cause.finding;
    return std::pair(!isWrongCode(finding.verdict), StringRef(finding.id));
  });
  return summary;
}

} // namespace passfuzz
