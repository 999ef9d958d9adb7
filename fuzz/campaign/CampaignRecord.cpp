//===- CampaignRecord.cpp - Adding up what workers report -----------------===//

#include "fuzz/campaign/CampaignRecord.h"

#include "support/Files.h"

#include "absl/time/clock.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

absl::StatusOr<CampaignRecord>
CampaignRecord::open(const CampaignOptions &options, StringRef counters,
                     CampaignListener &listener) {
  absl::StatusOr<std::unique_ptr<Store>> store = Store::open(options.out);
  if (!store.ok())
    return store.status();
  auto warn = [&](const Twine &message) { listener.onWarning(message); };
  absl::StatusOr<Statistics> statistics = (*store)->loadStatistics(warn);
  if (!statistics.ok())
    return statistics.status();
  absl::StatusOr<std::vector<Finding>> findings = (*store)->loadFindings(warn);
  if (!findings.ok())
    return findings.status();

  if (statistics->runs.empty() && isCampaign(options.out)) {
    *statistics = loadRuns(options.out, *statistics, *findings).front();
    if (absl::Status saved = saveRun(*statistics, options.out); !saved.ok())
      return saved;
  }

  CampaignRecord record(options, listener);
  record.folder = std::move(*store);
  if (CoverageRecord &coverage = statistics->coverage;
      !counters.empty() && coverage.counters != counters) {
    coverage.counters = counters;
    coverage.edges.clear();
  }
  record.edgesEver = statistics->coverage.allEdges();
  record.earlier = std::move(*statistics);
  record.current.statistics.runs = {newRunId()};
  record.current.statistics.coverage.counters = counters;
  record.current.focus.resize(options.focus.size());
  for (Finding &finding : *findings)
    if (!options.known.contains(finding.id))
      record.current.findings.emplace(finding.id, finding);
  if (absl::Status writable = record.save(); !writable.ok())
    return writable;
  return record;
}

/// Saves `files` if they are the first or the best of their finding.
absl::Status CampaignRecord::saveFiles(FindingFiles files, bool isFinished) {
  Finding &finding = files.finding;
  finding.folder = findingFolder(options.out, finding.id);
  auto old = current.findings.find(finding.id);
  bool isNew = old == current.findings.end();
  // The user may have marked it since this run began.
  finding.mark = loadMark(finding.folder).value_or(Mark());
  if (const Mark *fixed = options.known.findFixed(finding.id); fixed && isNew)
    finding.mark = *fixed;
  bool isBack = finding.mark.state == State::Fixed;
  if (!isNew && !isBack && !isFinished && !finding.improvesOn(old->second))
    return absl::OkStatus();

  finding.seconds = earlier.seconds + current.statistics.seconds;
  if (!isNew) {
    finding.seconds = old->second.seconds;
    finding.seen = old->second.seen;
    finding.hits = old->second.hits;
    finding.joined = old->second.joined;
    finding.addPassesOf(old->second);
  }
  absl::Status status = folder->saveFindingFiles(files);
  if (status.ok() && isBack)
    status = changeState(finding.mark, State::Regression, finding.folder);
  if (!status.ok())
    return status;
  if (isNew || isBack) {
    current.newFindings.insert(finding.id);
    listener.onFinding(finding, finding.folder);
  }
  // The hit that brought it is counted next.
  finding.hits -= isNew;
  current.findings.insert_or_assign(finding.id, finding);
  return absl::OkStatus();
}

/// `finished` is the id of the unfinished finding that was triaged, if any.
absl::Status CampaignRecord::addTriaged(Triaged triaged, StringRef finished) {
  FindingFiles &files = *triaged.files;
  const Finding found = files.finding;
  std::string id = triaged.sameAs.empty() ? found.id : triaged.sameAs;
  absl::Status status;
  if (!files.repro.empty()) {
    // A join may be wrong, so both reproducers are kept.
    if (auto same = current.findings.find(id);
        id != found.id && same != current.findings.end() &&
        llvm::sys::fs::exists(same->second.folder)) {
      const Finding &old = same->second;
      status = writeFile(reproducerPath(old, found.id), files.repro);
      if (found.improvesOn(old) &&
          !llvm::sys::fs::exists(reproducerPath(old, id)))
        (void)llvm::sys::fs::copy_file(joinPath(old.folder, "repro.mlir"),
                                       reproducerPath(old, id));
    }
    files.finding.id = id;
    status.Update(saveFiles(std::move(files), id == finished));
  }

  if (auto finding = current.findings.find(id);
      finding != current.findings.end()) {
    finding->second.addPassesOf(found);
    finding->second.addJoined(found.id);
    if (id != finished) {
      ++finding->second.hits;
      ++current.statistics.hits[id];
      finding->second.seen = absl::ToUnixMicros(absl::Now());
    }
    unsaved.insert(id);
    foundInScope |= finished.empty() && options.covers(finding->second);
  } else if (options.known.contains(id)) {
    ++current.statistics.knownHits[id];
    ++current.knownHits;
  }

  // Its traits were too many, and so its id was not that of its cause.
  if (auto stale = current.findings.find(finished.str());
      stale != current.findings.end() && finished != id) {
    stale->second.unfinished = false;
    stale->second.mark.note = "it reduces to " + id;
    unsaved.insert(finished);
    status.Update(changeState(stale->second.mark, State::Duplicate,
                              findingFolder(options.out, finished)));
  }
  return status;
}

void CampaignRecord::addPass(const WorkerReport::Pass &pass) {
  Statistics &statistics = current.statistics;
  Tally &tally = statistics.passes[pass.name] += pass.tally;
  statistics.total += pass.tally;
  if (pass.edges.empty())
    return;
  auto add = [&](llvm::BitVector &edges) {
    edges.resize(std::max(edges.size(), *llvm::max_element(pass.edges) + 1));
    for (uint32_t edge : pass.edges)
      edges.set(edge);
    return edges.count();
  };
  tally.edges = add(statistics.coverage.edges[pass.name]);
  statistics.total.edges = add(edgesNow);
  add(edgesEver);
}

absl::Status CampaignRecord::addPatterns(const PassCounts &counts) {
  absl::Status status;
  addCounts(current.statistics.coverage, counts, [&](StringRef example) {
    status.Update(folder->saveEntry(example));
    return corpusPath(options.out, example);
  });
  return status;
}

absl::Status CampaignRecord::addInternalError(const InternalError &error) {
  constexpr size_t mostSaved = 100;
  ++current.statistics.internalErrors;
  if (errorsSeen.size() >= mostSaved || !errorsSeen.insert(error.title).second)
    return absl::OkStatus();
  std::string path = joinPath(internalErrorFolder(options.out),
                              digest(error.title).substr(0, 8));
  listener.onWarning("internal error: " + error.title + "\n  " + path);
  absl::Status status = makeFolder(path);
  status.Update(writeFile(joinPath(path, "error.txt"),
                          error.title + "\n" + error.details));
  if (!error.text.empty())
    status.Update(writeFile(joinPath(path, "case.mlir"), error.text));
  return status;
}

void CampaignRecord::warnOfSeed(StringRef why) {
  constexpr size_t mostWarnings = 5;
  if (seedsSkipped.size() < mostWarnings && seedsSkipped.insert(why).second)
    listener.onWarning("skipping a seed: " + why);
}

absl::Status CampaignRecord::add(WorkerReport report) {
  Statistics &statistics = current.statistics;
  statistics.workerSeconds += report.seconds;
  statistics.triageSeconds += report.triageSeconds;
  statistics.effort += report.effort;
  for (auto [name, time] : llvm::zip_equal(phaseNames, report.phaseTimes))
    statistics.phaseSeconds[name.str()] += absl::ToDoubleSeconds(time);
  for (const WorkerReport::Pass &pass : report.passes)
    addPass(pass);
  for (const auto &[name, tally] : report.mutators)
    statistics.mutators[name] += tally;
  for (auto [sum, tally] : llvm::zip(current.focus, report.focus))
    sum += tally;
  for (const auto &[producer, consumer] : report.pairs)
    statistics.coverage.addPair(producer, consumer);
  for (const std::string &id : report.tested.exemptions)
    ++statistics.exemptions[id];
  current.tested += report.tested;
  current.ownTested += report.ownTested;
  for (StringRef why : report.skippedSeeds)
    warnOfSeed(why);

  absl::Status status;
  for (const PassCounts &counts : report.patterns)
    status.Update(addPatterns(counts));
  for (const InternalError &error : report.internalErrors)
    status.Update(addInternalError(error));
  if (report.triaged.files)
    status.Update(addTriaged(std::move(report.triaged), report.finished));
  current.unreduced += report.unreduced;
  for (const std::string &entry : report.entries)
    status.Update(folder->saveEntry(entry));
  return status;
}

void CampaignRecord::advance(absl::Duration elapsed, size_t residentBytes) {
  Statistics &statistics = current.statistics;
  current.elapsed = elapsed;
  statistics.seconds = absl::ToDoubleSeconds(elapsed);

  // Samples grow sparser with time, so that a night makes a few hundred. The
  // last one follows the present until the next is due.
  std::vector<Sample> &timeline = statistics.timeline;
  double gap = std::max(1.0, (earlier.seconds + statistics.seconds) / 60);
  if (timeline.size() < 2 ||
      timeline.back().seconds - timeline[timeline.size() - 2].seconds >= gap)
    timeline.emplace_back();
  timeline.back() = {statistics.seconds, statistics.total.cases,
                     int64_t(edgesEver.count()),
                     int64_t(current.findings.size()),
                     std::max<int64_t>(timeline.back().residentMegabytes,
                                       residentBytes >> 20)};
}

absl::Status CampaignRecord::takeUpMark(Finding &finding) {
  std::string path = findingFolder(options.out, finding.id);
  if (!llvm::sys::fs::exists(path))
    return absl::OkStatus();
  finding.mark = loadMark(path).value_or(finding.mark);
  if (!finding.isBack())
    return absl::OkStatus();
  absl::Status status = changeState(finding.mark, State::Regression, path);
  current.newFindings.insert(finding.id);
  listener.onFinding(finding, path);
  return status;
}

absl::Status CampaignRecord::save() {
  absl::Status status = saveRun(current.statistics, options.out);
  Statistics sum = earlier;
  status.Update(saveStatistics(sum += current.statistics, options.out));
  for (StringRef id : unsaved.keys()) {
    // The user may have moved a finding away meanwhile.
    if (std::string path = findingFolder(options.out, id);
        llvm::sys::fs::exists(path)) {
      Finding &finding = current.findings.at(id.str());
      status.Update(saveFinding(finding, path));
      status.Update(takeUpMark(finding));
    }
  }
  unsaved.clear();
  return status;
}

absl::Status CampaignRecord::finish(std::string untested) {
  current.statistics.untested = std::move(untested);
  absl::Status status = save();
  for (Finding &finding : llvm::make_second_range(current.findings))
    status.Update(takeUpMark(finding));
  return status;
}

} // namespace passfuzz
