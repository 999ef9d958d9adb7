//===- Summary.cpp - Several campaigns, added up --------------------------===//

#include "triage/report/Summary.h"

#include "support/Files.h"
#include "triage/store/StoredJson.h"

#include "llvm/Support/FileSystem.h"

#include <set>

namespace passfuzz {

namespace fs = llvm::sys::fs;

static void merge(Finding &finding, Finding other) {
  if (other.improvesOn(finding))
    std::swap(finding, other);
  finding.hits = std::max(finding.hits, other.hits);
  finding.seen = std::max(finding.seen, other.seen);
  finding.seconds = std::min(finding.seconds, other.seconds);
  for (StringRef pass : other.otherPasses)
    finding.addOtherPass(pass);
  for (StringRef id : other.joined)
    finding.addJoined(id);
  Mark older = other.mark;
  if (older.time > finding.mark.time)
    std::swap(finding.mark, older);
  if (finding.mark.url.empty())
    finding.mark.url = older.url;
  if (finding.mark.note.empty())
    finding.mark.note = older.note;
}

/// Of two records of one run, the later has all that the earlier has.
static void addRun(Summary &summary, Statistics run) {
  auto old = std::ranges::find(summary.runs, run.runs, &Statistics::runs);
  if (old == summary.runs.end())
    summary.runs.push_back(std::move(run));
  else if (run.seconds > old->seconds)
    *old = std::move(run);
}

static absl::Status addRuns(Summary &summary, StringRef folder,
                            ArrayRef<Finding> findings, WarningHandler warn) {
  absl::StatusOr<Statistics> statistics = loadStatistics(folder);
  if (isDamage(statistics.status()))
    warn(messageOf(statistics.status()) + "; its counts are left out");
  else if (!statistics.ok())
    return statistics.status();
  if (!statistics.ok() || !isCampaign(folder)) {
    for (const Finding &finding : findings)
      addRun(summary, runOf(finding));
    return absl::OkStatus();
  }
  for (Statistics &run : loadRuns(folder, *statistics, findings))
    addRun(summary, std::move(run));
  summary.folders.back().statistics = std::move(*statistics);
  return absl::OkStatus();
}

static void addUpRuns(Summary &summary) {
  for (const Statistics &run : summary.runs) {
    const std::string &counters = run.coverage.counters;
    summary.edgesAreExact &=
        summary.sum.total.edges == 0 || run.total.edges == 0 ||
        (!counters.empty() && counters == summary.sum.coverage.counters);
    summary.sum += run;
  }
}

/// A campaign writes finding.json at each hit, so that dates a finding which
/// has no date of its own. Its own mark `fixed` came after that.
static void guessWhenSeen(Finding &finding) {
  fs::file_status status;
  if (finding.seen == 0 && finding.mark.state != State::Fixed &&
      !fs::status(joinPath(finding.folder, "finding.json"), status))
    finding.seen = status.getLastModificationTime().time_since_epoch() /
                   std::chrono::microseconds(1);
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
  std::map<std::string, Finding> byId;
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
    std::vector<Finding> all;
    for (const std::string &path : paths) {
      if (!isNew(joinPath(path, "finding.json")))
        continue;
      absl::StatusOr<std::vector<Finding>> findings = loadFindings(path, warn);
      if (!findings.ok())
        return findings.status();
      for (Finding &finding : *findings) {
        all.push_back(finding);
        guessWhenSeen(finding);
        if (auto [old, added] = byId.emplace(finding.id, finding); !added)
          merge(old->second, std::move(finding));
      }
    }
    if (absl::Status added = addRuns(summary, folder, all, warn); !added.ok())
      return added;
  }

  addUpRuns(summary);
  for (auto &[id, finding] : byId) {
    finding.hits = std::max(finding.hits, summary.sum.hits[id]);
    if (finding.isBack()) {
      finding.mark.state = State::Regression;
      finding.mark.time = finding.seen;
    }
    if (known.covers(finding))
      summary.sum.knownHits[id] += finding.hits;
    else
      summary.findings.push_back(std::move(finding));
  }
  llvm::sort(summary.findings, ranksBefore);
  return summary;
}

} // namespace passfuzz
