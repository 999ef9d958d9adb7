//===- Summary.cpp - Several campaigns, added up --------------------------===//

#include "triage/report/Summary.h"

#include "support/Files.h"
#include "triage/store/StoredJson.h"

#include "llvm/Support/FileSystem.h"

#include <set>

namespace passfuzz {

namespace fs = llvm::sys::fs;

static void merge(Summary::Cause &cause, Summary::Cause other) {
  if (other.finding.improvesOn(cause.finding))
    std::swap(cause, other);
  Finding &finding = cause.finding;
  finding.hits += other.finding.hits;
  finding.seconds = std::min(finding.seconds, other.finding.seconds);
  for (StringRef pass : other.finding.otherPasses)
    finding.addOtherPass(pass);
  for (StringRef id : other.finding.joined)
    finding.addJoined(id);
  Mark older = other.finding.mark;
  if (older.time > finding.mark.time)
    std::swap(finding.mark, older);
  if (finding.mark.url.empty())
    finding.mark.url = older.url;
  if (finding.mark.note.empty())
    finding.mark.note = older.note;
}

static absl::Status addCampaign(Summary &summary, StringRef folder,
                                WarningHandler warn) {
  absl::StatusOr<Statistics> statistics = loadStatistics(folder);
  if (isDamage(statistics.status())) {
    warn(messageOf(statistics.status()) + "; its counts are left out");
    return absl::OkStatus();
  }
  if (!statistics.ok())
    return statistics.status();
  bool isFirst = summary.sum.total.edges == 0;
  const std::string &counters = statistics->coverage.counters;
  summary.edgesAreExact &=
      isFirst || statistics->total.edges == 0 ||
      (!counters.empty() && counters == summary.sum.coverage.counters);
  summary.sum += *statistics;
  summary.folders.back().statistics = std::move(*statistics);
  return absl::OkStatus();
}

absl::StatusOr<Summary> summarize(ArrayRef<std::string> folders,
                                  const KnownFindings &known,
                                  WarningHandler warn) {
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
    if (!isCampaign(folder) && paths.empty())
      return badInput(folder + " holds no campaign and no finding: give the "
                               "--out folder of 'passfuzz run'");
    if (!isNew(folder))
      continue;

    summary.folders.push_back({folder, paths.size()});
    if (isCampaign(folder))
      if (absl::Status added = addCampaign(summary, folder, warn); !added.ok())
        return added;
    for (const std::string &path : paths) {
      if (!isNew(joinPath(path, "finding.json")))
        continue;
      absl::StatusOr<std::vector<Finding>> findings = loadFindings(path, warn);
      if (!findings.ok())
        return findings.status();
      for (const Finding &finding : *findings) {
        Summary::Cause cause{finding, path};
        if (known.covers(finding))
          summary.sum.knownHits[finding.id] += finding.hits;
        else if (auto [old, added] = byId.emplace(finding.id, cause); !added)
          merge(old->second, std::move(cause));
      }
    }
  }

  llvm::append_range(summary.causes, llvm::make_second_range(byId));
  std::ranges::sort(summary.causes, ranksBefore, &Summary::Cause::finding);
  return summary;
}

} // namespace passfuzz
