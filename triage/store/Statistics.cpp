//===- Statistics.cpp - What a campaign has done --------------------------===//

#include "triage/store/Statistics.h"

#include "triage/store/Finding.h"
#include "triage/store/StoredJson.h"

#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <random>

namespace passfuzz {

std::string statisticsPath(StringRef folder) {
  return joinPath(folder, "campaign.json");
}

bool isCampaign(StringRef folder) {
  return llvm::sys::fs::exists(statisticsPath(folder));
}

Statistics &Statistics::operator+=(const Statistics &other) {
  for (Sample sample : other.timeline) {
    sample.seconds += seconds;
    sample.cases += total.cases;
    sample.edges = std::max(sample.edges, total.edges);
    if (!timeline.empty())
      sample.findings = std::max(sample.findings, timeline.back().findings);
    timeline.push_back(sample);
  }
  llvm::append_range(runs, other.runs);
  if (other.seconds > 0)
    untested = other.untested;
  seconds += other.seconds;
  workerSeconds += other.workerSeconds;
  triageSeconds += other.triageSeconds;
  internalErrors += other.internalErrors;
  effort += other.effort;
  for (const auto &[id, count] : other.exemptions)
    exemptions[id] += count;
  for (const auto &[name, time] : other.phaseSeconds)
    phaseSeconds[name] += time;
  for (const auto &[name, tally] : other.mutators)
    mutators[name] += tally;
  for (const auto &[id, count] : other.hits)
    hits[id] += count;
  for (const auto &[id, count] : other.knownHits)
    knownHits[id] += count;

  coverage += other.coverage;
  auto add = [](Tally &sum, const Tally &tally, const llvm::BitVector &edges) {
    sum += tally;
    sum.edges = std::max({sum.edges, tally.edges, int64_t(edges.count())});
  };
  add(total, other.total, coverage.allEdges());
  for (const auto &[name, tally] : other.passes)
    add(passes[name], tally, coverage.edges[name]);
  return *this;
}

static void mapFields(JsonFields &fields, Tally &tally) {
  fields.required("cases", tally.cases);
  fields.required("defined", tally.defined);
  fields.required("changed", tally.changed);
  fields.required("compared", tally.compared);
  fields.required("edges", tally.edges);
  if (fields.isReading)
    tally.tested = tally.compared;
  fields.optional("tested", tally.tested);
}

static void mapFields(JsonFields &fields, MutatorTally &tally) {
  fields.required("tried", tally.tried);
  fields.required("valid", tally.valid);
  fields.required("novel", tally.novel);
}

static void mapFields(JsonFields &fields, Effort &effort) {
  fields.required("ops", effort.ops);
  fields.required("inputs", effort.inputs);
  fields.required("elements", effort.elements);
  fields.required("drafts", effort.drafts);
  fields.optional("small", effort.small);
  fields.optional("small_changed", effort.smallChanged);
  fields.optional("small_seconds", effort.smallSeconds);
}

static void mapFields(JsonFields &fields, Sample &sample) {
  fields.required("seconds", sample.seconds);
  fields.required("cases", sample.cases);
  fields.required("edges", sample.edges);
  fields.required("findings", sample.findings);
  fields.required("resident_mb", sample.residentMegabytes);
}

static auto mapStatistics(Statistics &s) {
  return [&s](JsonFields &fields) {
    fields.required("seconds", s.seconds);
    fields.required("worker_seconds", s.workerSeconds);
    fields.required("triage_seconds", s.triageSeconds);
    fields.optional("phase_seconds", s.phaseSeconds);
    fields.required("total", s.total);
    fields.required("passes", s.passes);
    fields.required("mutators", s.mutators);
    fields.required("known_hits", s.knownHits);
    fields.required("timeline", s.timeline);
    fields.optional("internal_errors", s.internalErrors);
    fields.optional("runs", s.runs);
    fields.optional("hits", s.hits);
    fields.optional("exemptions", s.exemptions);
    fields.optional("untested", s.untested);
    fields.optional("effort", s.effort);
    fields.optional("coverage", s.coverage);
  };
}

static absl::StatusOr<Statistics> load(StringRef path, StringRef folder) {
  Statistics s;
  if (absl::Status read = readStoredJson(path, mapStatistics(s)); !read.ok())
    return read;
  for (auto &[name, pass] : s.coverage.passes)
    for (auto &[pattern, tally] : pass.patterns)
      if (!tally.example.empty())
        tally.example = joinPath(joinPath(folder, "corpus"),
                                 llvm::sys::path::filename(tally.example));
  return s;
}

static absl::Status save(Statistics s, StringRef path) {
  return writeFile(path,
                   formatv("{0:1}\n", toStoredJson(mapStatistics(s))).str());
}

absl::StatusOr<Statistics> loadStatistics(StringRef folder) {
  return isCampaign(folder) ? load(statisticsPath(folder), folder)
                            : Statistics();
}

absl::Status saveStatistics(const Statistics &statistics, StringRef folder) {
  return save(statistics, statisticsPath(folder));
}

static std::string runPath(StringRef folder, StringRef id) {
  return joinPath(joinPath(folder, "runs"), id + ".json");
}

absl::Status saveRun(const Statistics &run, StringRef folder) {
  absl::Status made = makeFolder(joinPath(folder, "runs"));
  return made.ok() ? save(run, runPath(folder, run.runs.front())) : made;
}

std::string newRunId() {
  return formatv("{0:x-8}{1:x-8}", absl::ToUnixSeconds(absl::Now()),
                 std::random_device()());
}

std::vector<Statistics> loadRuns(StringRef folder, const Statistics &sum,
                                 ArrayRef<Finding> findings) {
  std::vector<Statistics> runs;
  for (StringRef id : sum.runs)
    if (llvm::all_of(id, llvm::isHexDigit))
      if (auto run = load(runPath(folder, id), folder); run.ok())
        runs.emplace_back(std::move(*run)).runs = {id.str()};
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
