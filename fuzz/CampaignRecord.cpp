//===- CampaignRecord.cpp - Adding up what workers report -----------------===//

#include "fuzz/CampaignRecord.h"

#include "llvm/Support/FileSystem.h"

namespace passfuzz {

bool CampaignRecord::isKnown(StringRef id) const {
  return llvm::any_of(options.known,
                      [&](const Finding &known) { return known.id == id; });
}

absl::StatusOr<CampaignRecord>
CampaignRecord::open(const CampaignOptions &options,
                     CampaignListener &listener) {
  absl::StatusOr<std::unique_ptr<Store>> store = Store::open(options.out);
  if (!store.ok())
    return store.status();
  absl::StatusOr<Statistics> statistics = loadStatistics(options.out);
  absl::StatusOr<std::vector<Finding>> findings = (*store)->loadFindings();
  if (!statistics.ok() || !findings.ok())
    return statistics.ok() ? findings.status() : statistics.status();

  CampaignRecord record(options, listener);
  record.folder = std::move(*store);
  record.current.statistics = std::move(*statistics);
  record.earlierSeconds = record.current.statistics.seconds;
  for (Finding &finding : *findings)
    if (!record.isKnown(finding.id))
      record.current.findings.emplace(finding.id, finding);
  if (absl::Status writable = record.save(); !writable.ok())
    return writable;
  return record;
}

absl::Status CampaignRecord::addFinding(FindingFiles files) {
  Finding &finding = files.finding;
  auto old = current.findings.find(finding.id);
  bool isNew = old == current.findings.end();
  if (isKnown(finding.id) || (!isNew && !finding.improvesOn(old->second)))
    return absl::OkStatus();
  finding.seconds = isNew ? current.statistics.seconds : old->second.seconds;
  finding.hits = isNew ? 1 : old->second.hits + 1;
  if (absl::Status saved = folder->saveFindingFiles(files); !saved.ok())
    return saved;
  if (isNew)
    listener.onFinding(finding, findingFolder(options.out, finding.id));
  // The report lists this failure among its hits.
  --finding.hits;
  current.findings.insert_or_assign(finding.id, finding);
  return absl::OkStatus();
}

absl::Status CampaignRecord::add(WorkerReport report) {
  Statistics &statistics = current.statistics;
  statistics.workerSeconds += report.seconds;
  statistics.triageSeconds += report.triageSeconds;
  for (auto [name, time] : llvm::zip_equal(phaseNames, report.phaseTimes))
    statistics.phaseSeconds[name.str()] += absl::ToDoubleSeconds(time);
  for (const WorkerReport::Pass &pass : report.passes) {
    DenseSet<uint32_t> &reached = edgesByPass[pass.name];
    reached.insert_range(pass.edges);
    edges.insert_range(pass.edges);
    // A resumed run has to reach its edges again.
    Tally &tally = statistics.passes[pass.name] += pass.tally;
    tally.edges = std::max<int64_t>(tally.edges, reached.size());
    statistics.total += pass.tally;
    current.total += pass.tally;
  }
  current.total.edges = edges.size();
  statistics.total.edges =
      std::max(statistics.total.edges, current.total.edges);
  for (const auto &[name, tally] : report.mutators) {
    MutatorTally &sum = statistics.mutators[name];
    sum = {sum.tried + tally.tried, sum.valid + tally.valid,
           sum.novel + tally.novel};
  }

  absl::Status status =
      report.files ? addFinding(std::move(*report.files)) : absl::OkStatus();
  for (const std::string &id : report.hits) {
    if (auto finding = current.findings.find(id);
        finding != current.findings.end()) {
      ++finding->second.hits;
      unsaved.insert(id);
      foundInScope |= options.scope.covers(finding->second.pass);
    } else if (isKnown(id)) {
      ++statistics.knownHits[id];
      ++current.knownHits;
    }
  }
  for (const std::string &entry : report.entries)
    status.Update(folder->saveEntry(entry));
  return status;
}

void CampaignRecord::advance(absl::Duration elapsed, size_t residentBytes) {
  Statistics &statistics = current.statistics;
  current.elapsed = elapsed;
  statistics.seconds = earlierSeconds + absl::ToDoubleSeconds(elapsed);

  // Samples grow sparser with time, so that a night makes a few hundred. The
  // last one follows the present until the next is due.
  std::vector<Sample> &timeline = statistics.timeline;
  double gap = std::max(1.0, statistics.seconds / 60);
  if (timeline.size() < 2 ||
      timeline.back().seconds - timeline[timeline.size() - 2].seconds >= gap)
    timeline.emplace_back();
  timeline.back() = {statistics.seconds, statistics.total.cases,
                     statistics.total.edges, int64_t(current.findings.size()),
                     std::max<int64_t>(timeline.back().residentMegabytes,
                                       residentBytes >> 20)};
}

absl::Status CampaignRecord::save() {
  absl::Status status = saveStatistics(current.statistics, options.out);
  for (StringRef id : unsaved.keys()) {
    // The user may have moved a finding away meanwhile.
    if (std::string path = findingFolder(options.out, id);
        llvm::sys::fs::exists(path))
      status.Update(saveFinding(current.findings.at(id.str()), path));
  }
  unsaved.clear();
  return status;
}

} // namespace passfuzz
