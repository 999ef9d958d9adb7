//===- Merge.cpp - Joining campaigns --------------------------------------===//

#include "fuzz/campaign/Merge.h"

#include "fuzz/campaign/Store.h"
#include "fuzz/engine/Executor.h"
#include "support/Files.h"
#include "triage/report/Summary.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace passfuzz {

namespace fs = llvm::sys::fs;

static absl::Status copyFinding(const Finding &finding, StringRef out,
                                const Store &store) {
  if (!isFindingId(finding.id))
    return badInput(finding.folder + ": '" + finding.id + "' is not an id");
  std::string draft = joinPath(store.scratchFolder(), "finding");
  absl::Status status = makeFolder(draft);
  for (const std::string &file : listFolder(finding.folder)) {
    if (!fs::is_regular_file(file))
      continue;
    std::string copy = joinPath(draft, llvm::sys::path::filename(file));
    if (std::error_code error = fs::copy_file(file, copy))
      return badInput("cannot copy " + file + ": " + error.message());
    if (fs::can_execute(file))
      (void)fs::setPermissions(copy,
                               fs::all_read | fs::all_exe | fs::owner_write);
  }
  status.Update(saveFinding(finding, draft));
  if (finding.mark.time != 0)
    status.Update(saveMark(finding.mark, draft));
  return status.ok() ? replaceFolder(draft, findingFolder(out, finding.id))
                     : status;
}

namespace {
struct Entry {
  std::string text;
  /// It stays whatever it reaches.
  bool isPinned = false;
};
} // namespace

/// Those that are pinned come first, and then the smallest.
static std::vector<Entry> readEntries(Summary &summary, StringRef out,
                                      WarningHandler warn) {
  std::map<std::string, bool> pinned;
  auto read = [&](StringRef path) {
    absl::StatusOr<std::string> text = readFile(path);
    if (!text.ok())
      warn(messageOf(text.status()));
    return text.value_or("");
  };
  // What was kept for edges that this process cannot see has to stay.
  std::string counters = Coverage().id();
  for (const Summary::Folder &folder : summary.folders) {
    bool pins = !folder.statistics || counters.empty() ||
                folder.statistics->coverage.counters != counters ||
                fs::equivalent(folder.path, out);
    if (fs::is_directory(corpusFolder(folder.path)))
      for (const std::string &path : findPrograms(corpusFolder(folder.path)))
        pinned[read(path)] |= pins;
  }
  for (auto &[name, pass] : summary.sum.coverage.passes) {
    for (auto &[pattern, tally] : pass.patterns) {
      if (tally.example.empty())
        continue;
      std::string text = readFile(tally.example).value_or("");
      pinned[text] = true;
      tally.example = text.empty() ? "" : corpusPath(out, text);
    }
  }
  pinned.erase("");

  std::vector<Entry> entries;
  for (const auto &[text, isPinned] : pinned)
    entries.push_back({text, isPinned});
  std::ranges::sort(entries, {}, [](const Entry &entry) {
    return std::tuple(!entry.isPinned, entry.text.size(),
                      StringRef(entry.text));
  });
  return entries;
}

/// Drops each entry that reaches nothing beyond those before it.
static absl::Status minimize(std::vector<Entry> &entries,
                             const Toolchain &toolchain) {
  if (llvm::all_of(entries, std::mem_fn(&Entry::isPinned)))
    return absl::OkStatus();
  absl::StatusOr<Plan> plan = Plan::make({}, toolchain);
  if (!plan.ok())
    return plan.status();
  Executor executor(toolchain, *plan, {});
  std::vector<Entry> kept;
  for (Entry &entry : entries) {
    Outcome outcome = executor.measure(entry.text);
    // One that does not run here, such as for want of a plugin, stays too.
    bool isMeasured = outcome.ran && !executor.edges().empty() &&
                      !isFinding(outcome.diagnosis.judgement.verdict);
    if (!isMeasured || executor.absorbEdges() || entry.isPinned)
      kept.push_back(std::move(entry));
  }
  entries = std::move(kept);
  return absl::OkStatus();
}

absl::StatusOr<MergeCounts> mergeCampaigns(std::vector<std::string> folders,
                                           StringRef out,
                                           const Toolchain &toolchain,
                                           WarningHandler warn) {
  // Bad arguments must leave no new folder behind.
  if (absl::Status read = summarize(folders, {}, [](const Twine &) {}).status();
      !read.ok())
    return read;
  absl::StatusOr<std::unique_ptr<Store>> store = Store::open(out);
  if (!store.ok())
    return store.status();
  if (absl::Status read = (*store)->loadStatistics(warn).status(); !read.ok())
    return read;
  if (isCampaign(out) || !findFindingFolders(out).empty())
    folders.insert(folders.begin(), out.str());
  absl::StatusOr<Summary> summary = summarize(folders, {}, warn);
  if (!summary.ok())
    return summary.status();

  std::vector<Entry> entries = readEntries(*summary, out, warn);
  MergeCounts counts{summary->folders.size(), summary->findings.size(),
                     entries.size()};
  absl::Status status = minimize(entries, toolchain);
  counts.entriesKept = entries.size();
  for (const Entry &entry : entries)
    status.Update(status.ok() ? (*store)->saveEntry(entry.text) : status);
  // The runs come first, so that after a kill the folder knows whose hits its
  // findings have.
  for (const Statistics &run : summary->runs)
    status.Update(status.ok() ? saveRun(run, out) : status);
  if (status.ok())
    status = saveStatistics(summary->sum, out);
  for (const Finding &finding : summary->findings)
    status.Update(status.ok() ? copyFinding(finding, out, **store) : status);
  if (!status.ok())
    return status;
  return counts;
}

} // namespace passfuzz
