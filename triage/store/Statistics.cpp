//===- Statistics.cpp - What a campaign has done --------------------------===//

#include "triage/store/Statistics.h"

#include "support/CaseFile.h"
#include "support/Files.h"
#include "triage/store/StoredJson.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace passfuzz {

namespace json = llvm::json;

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

// LLVM's JSON library finds these by their names.

static json::Value toJSON(const Tally &t) {
  return json::Object{{"cases", t.cases},     {"defined", t.defined},
                      {"changed", t.changed}, {"compared", t.compared},
                      {"tested", t.tested},   {"edges", t.edges}};
}
static bool fromJSON(const json::Value &value, Tally &t, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("cases", t.cases) ||
      !fields.map("defined", t.defined) || !fields.map("changed", t.changed) ||
      !fields.map("compared", t.compared) || !fields.map("edges", t.edges))
    return false;
  t.tested = t.compared;
  return fields.mapOptional("tested", t.tested);
}

static json::Value toJSON(const MutatorTally &t) {
  return json::Object{
      {"tried", t.tried}, {"valid", t.valid}, {"novel", t.novel}};
}
static bool fromJSON(const json::Value &value, MutatorTally &t,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("tried", t.tried) &&
         fields.map("valid", t.valid) && fields.map("novel", t.novel);
}

static json::Value toJSON(const Effort &e) {
  return json::Object{{"ops", e.ops},
                      {"inputs", e.inputs},
                      {"elements", e.elements},
                      {"drafts", e.drafts}};
}
static bool fromJSON(const json::Value &value, Effort &e, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("ops", e.ops) && fields.map("inputs", e.inputs) &&
         fields.map("elements", e.elements) && fields.map("drafts", e.drafts);
}

static json::Value toJSON(const Sample &s) {
  return json::Object{{"seconds", s.seconds},
                      {"cases", s.cases},
                      {"edges", s.edges},
                      {"findings", s.findings},
                      {"resident_mb", s.residentMegabytes}};
}
static bool fromJSON(const json::Value &value, Sample &s, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("seconds", s.seconds) &&
         fields.map("cases", s.cases) && fields.map("edges", s.edges) &&
         fields.map("findings", s.findings) &&
         fields.map("resident_mb", s.residentMegabytes);
}

template <typename T>
static json::Object objectOf(const std::map<std::string, T> &entries) {
  json::Object object;
  for (const auto &[key, value] : entries)
    object[key] = value;
  return object;
}

static absl::StatusOr<Statistics> load(StringRef path, StringRef folder) {
  Statistics s;
  absl::Status read =
      readStoredJson(path, "campaign", [&](json::ObjectMapper &fields) {
        return fields.map("seconds", s.seconds) &&
               fields.map("worker_seconds", s.workerSeconds) &&
               fields.map("triage_seconds", s.triageSeconds) &&
               fields.mapOptional("phase_seconds", s.phaseSeconds) &&
               fields.map("total", s.total) && fields.map("passes", s.passes) &&
               fields.map("mutators", s.mutators) &&
               fields.map("known_hits", s.knownHits) &&
               fields.map("timeline", s.timeline) &&
               fields.mapOptional("internal_errors", s.internalErrors) &&
               fields.mapOptional("runs", s.runs) &&
               fields.mapOptional("hits", s.hits) &&
               fields.mapOptional("exemptions", s.exemptions) &&
               fields.mapOptional("untested", s.untested) &&
               fields.mapOptional("effort", s.effort) &&
               fields.mapOptional("coverage", s.coverage);
      });
  if (!read.ok())
    return read;
  for (auto &[name, pass] : s.coverage.passes)
    for (auto &[pattern, tally] : pass.patterns)
      if (!tally.example.empty())
        tally.example = joinPath(joinPath(folder, "corpus"),
                                 llvm::sys::path::filename(tally.example));
  return s;
}

static absl::Status save(const Statistics &s, StringRef path) {
  json::Value value = json::Object{{"format", formatVersion},
                                   {"runs", s.runs},
                                   {"untested", jsonText(s.untested)},
                                   {"seconds", s.seconds},
                                   {"worker_seconds", s.workerSeconds},
                                   {"triage_seconds", s.triageSeconds},
                                   {"phase_seconds", objectOf(s.phaseSeconds)},
                                   {"total", s.total},
                                   {"effort", s.effort},
                                   {"passes", objectOf(s.passes)},
                                   {"mutators", objectOf(s.mutators)},
                                   {"hits", objectOf(s.hits)},
                                   {"known_hits", objectOf(s.knownHits)},
                                   {"exemptions", objectOf(s.exemptions)},
                                   {"internal_errors", s.internalErrors},
                                   {"timeline", s.timeline},
                                   {"coverage", s.coverage}};
  return writeFile(path, formatv("{0:1}\n", value).str());
}

absl::StatusOr<Statistics> loadStatistics(StringRef folder) {
  return isCampaign(folder) ? load(statisticsPath(folder), folder)
                            : Statistics();
}

absl::Status saveStatistics(const Statistics &statistics, StringRef folder) {
  return save(statistics, statisticsPath(folder));
}

static std::string runFolder(StringRef folder) {
  return joinPath(folder, "runs");
}

absl::StatusOr<Statistics> loadRun(StringRef folder, StringRef id) {
  if (!llvm::all_of(id, llvm::isHexDigit))
    return badInput("'" + id + "' is not the id of a run");
  absl::StatusOr<Statistics> run =
      load(joinPath(runFolder(folder), id + ".json"), folder);
  if (run.ok())
    run->runs = {id.str()};
  return run;
}

absl::Status saveRun(const Statistics &run, StringRef folder) {
  absl::Status made = makeFolder(runFolder(folder));
  return made.ok() ? save(run, joinPath(runFolder(folder),
                                        run.runs.front() + ".json"))
                   : made;
}

} // namespace passfuzz
