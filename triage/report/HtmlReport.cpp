//===- HtmlReport.cpp - One page about one or more campaigns --------------===//

#include "support/Files.h"
#include "triage/report/Reports.h"
#include "triage/report/html/Page.h"
#include "triage/repro/Template.h"

#include "absl/time/time.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

using llvm::json::Array;
using llvm::json::Object;

/// Of each side of a finding's IR. Only one that could not be reduced has more.
constexpr size_t mostLines = 400;
/// With more findings than this, their reproducers start out folded.
constexpr size_t mostUnfolded = 5;

static std::string printCount(int64_t count) { return formatv("{0:N}", count); }

static std::string printCount(int64_t count, StringRef noun) {
  return formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

static std::string printShare(double part, double whole) {
  if (whole <= 0)
    return "-";
  double percent = 100 * part / whole;
  return percent > 0 && percent < 10 ? formatv("{0:F1}%", percent)
                                     : formatv("{0:F0}%", percent);
}

static std::string printTime(double seconds) {
  return seconds < 10
             ? formatv("{0:F1}s", seconds).str()
             : absl::FormatDuration(absl::Trunc(
                   absl::Seconds(seconds),
                   seconds < 3600 ? absl::Seconds(1) : absl::Minutes(1)));
}

/// A table cell that shows `text` and sorts by `key`.
static Object cell(double key, std::string text) {
  return Object{{"key", std::to_string(key)}, {"text", std::move(text)}};
}
static Object countCell(int64_t count) {
  return cell(double(count), printCount(count));
}
static Object shareCell(int64_t part, int64_t whole) {
  return cell(whole > 0 ? double(part) / double(whole) : -1,
              printShare(double(part), double(whole)));
}

/// Those of `pairs` that have a value.
static Array labelled(ArrayRef<std::pair<StringRef, std::string>> pairs) {
  Array list;
  for (const auto &[label, value] : pairs)
    if (!value.empty())
      list.push_back(Object{{"label", label}, {"value", jsonText(value)}});
  return list;
}

/// The code block under that heading of the finding's report.md.
static std::string readStack(StringRef folder) {
  std::string report = readFile(joinPath(folder, "report.md")).value_or("");
  auto [fence, rest] =
      StringRef(report).rsplit("\n## Stack\n\n").second.split('\n');
  return rest.split(("\n" + fence + "\n").str()).first.str();
}

static Object viewDiff(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  constexpr StringLiteral kinds[] = {"same", "renamed", "changed"};
  auto side = [](StringRef name, std::optional<StringRef> line) {
    return Object{{"side", line ? name : "gap"},
                  {"text", jsonText(line.value_or(""))}};
  };
  Array rows;
  for (const DiffRow &row : alignLines(before, after))
    rows.push_back(Object{{"kind", kinds[row.kind]},
                          {"cells", Array{side("before", row.before),
                                          side("after", row.after)}}});
  return Object{{"rows", std::move(rows)}};
}

static Object viewFinding(const Finding &finding, bool isUnfolded) {
  bool clipped = false;
  auto linesOf = [&](StringRef text) {
    auto lines = llvm::to_vector(llvm::split(text.rtrim(), '\n'));
    clipped |= lines.size() > mostLines;
    lines.truncate(std::min(lines.size(), mostLines));
    return lines;
  };
  auto before = linesOf(finding.before), after = linesOf(finding.after);
  bool hasAfter = !finding.after.empty();

  Array marks;
  if (finding.mark.state != State::New)
    marks.push_back(nameOf(finding.mark.state));
  if (finding.flaky)
    marks.push_back("flaky");
  if (finding.standing() != Standing::Plain)
    marks.push_back(nameOf(finding.standing()));
  return Object{
      {"anchor", "f" + digest(finding.id)},
      {"title", jsonText(finding.title)},
      {"verdict", nameOf(finding.verdict)},
      {"pass", jsonText(finding.pass)},
      {"evidence", nameOf(finding.evidence)},
      {"marks", std::move(marks)},
      {"numbers", Array{countCell(finding.ops), countCell(finding.hits)}},
      {"seen", cell(finding.seconds, printTime(finding.seconds))},
      {"reason", jsonText(finding.reason)},
      {"tags", Array(llvm::map_range(finding.tags, jsonText))},
      {"facts",
       labelled(
           {{"Id", finding.id},
            {"Link", finding.mark.url},
            {"Note", finding.mark.note},
            {"Culprit", finding.culprit},
            {"Source", finding.source},
            {"Comes with passfuzz as", finding.shipped},
            {"Upstream", finding.upstream},
            {"Pipeline", finding.pipeline},
            {"MLIR", finding.mlirVersion},
            {"Evidence", finding.evidence == Evidence::Jit
                             ? "stock tools show it"
                             : "only the reference interpreter shows it"},
            {"Flaky", finding.flaky ? "it does not repeat on every run" : ""},
            {"To file", joinPath(finding.folder, "report.md")},
            {"To run",
             llvm::sys::fs::exists(joinPath(finding.folder, "repro.sh"))
                 ? "bash " + shellQuote(joinPath(finding.folder, "repro.sh"))
                 : "passfuzz replay " + shellQuote(finding.folder)}})},
      {"diff", hasAfter ? viewDiff(before, after) : llvm::json::Value(false)},
      {"listings",
       labelled({{"Program", hasAfter ? "" : llvm::join(before, "\n")},
                 {"Stack", readStack(finding.folder)}})},
      {"clipped", clipped},
      {"unfolded", isUnfolded}};
}

static Object viewPasses(const Summary &summary) {
  std::map<std::string, Tally> passes = summary.sum.passes;
  std::map<std::string, int64_t> findings;
  // A pass of the lowering may be blamed without ever being under test.
  for (const Finding &finding : summary.findings) {
    ++findings[finding.pass];
    passes.try_emplace(finding.pass);
  }
  Array rows;
  for (const auto &[name, tally] : passes)
    rows.push_back(Object{
        {"name", jsonText(name)},
        {"numbers",
         Array{countCell(tally.cases), shareCell(tally.changed, tally.cases),
               countCell(tally.edges), countCell(findings[name])}}});
  return Object{{"label", "Passes"},
                {"note", "A pass is tested only by the cases that it changes."},
                {"subject", "Pass"},
                {"columns", Array{"Cases", "Changed", "Edges", "Findings"}},
                {"rows", std::move(rows)}};
}

static Object viewMutators(const Statistics &statistics) {
  Array rows;
  for (const auto &[name, tally] : statistics.mutators)
    rows.push_back(
        Object{{"name", jsonText(name)},
               {"numbers", Array{countCell(tally.tried),
                                 shareCell(tally.valid, tally.tried),
                                 shareCell(tally.novel, tally.tried)}}});
  return Object{{"label", "Mutators"},
                {"note", "Of all tries, those that gave a valid program, and "
                         "those that gave new coverage."},
                {"subject", "Mutator"},
                {"columns", Array{"Tried", "Valid", "Novel"}},
                {"rows", std::move(rows)}};
}

static Object viewPattern(const PatternName &name, const PatternTally &tally) {
  return Object{
      {"pattern", jsonText(name.pattern)},
      {"root", jsonText(name.root)},
      {"numbers", Array{countCell(tally.tried), countCell(tally.fired)}},
      {"example", jsonText(tally.example)}};
}

/// Adds a table for each pass, with the patterns that never fired first.
static void viewPatterns(const CoverageRecord &coverage, Object &view) {
  Array passes;
  for (const auto &[name, pass] : coverage.passes) {
    Array rows;
    for (bool fired : {false, true})
      for (const auto &[pattern, tally] : pass.patterns)
        if ((tally.fired > 0) == fired)
          rows.push_back(viewPattern(pattern, tally));
    passes.push_back(
        Object{{"name", jsonText(name)},
               {"line", formatv("{0} reached it, and it changed {1}; {2}",
                                printCount(pass.reached, "case"),
                                printCount(pass.changed),
                                countPatterns(pass.patterns).str())
                            .str()},
               {"hasRows", !rows.empty()},
               {"rows", std::move(rows)}});
  }
  view["hasPatterns"] = !passes.empty();
  view["patternCounts"] = countPatterns(coverage.allPatterns()).str();
  view["patternPasses"] = std::move(passes);
}

/// Adds the list of folders, and what only campaigns have to show.
static void viewCampaigns(const Summary &summary, Object &view) {
  Array folders;
  std::vector<ArrayRef<Sample>> timelines;
  for (const auto &[path, findings, statistics] : summary.folders) {
    Object folder{{"path", jsonText(path)}};
    std::string line = printCount(int64_t(findings), "finding");
    if (statistics) {
      line +=
          formatv(", {0} in {1}", printCount(statistics->total.cases, "case"),
                  printTime(statistics->seconds));
      folder["colour"] =
          "line" + std::to_string(timelines.size() % lineColours);
      timelines.push_back(statistics->timeline);
    }
    folder["summary"] = line;
    folders.push_back(std::move(folder));
  }
  view["folders"] = std::move(folders);
  view["hasCampaign"] = !timelines.empty();
  if (timelines.empty())
    return;

  const Statistics &sum = summary.sum;
  auto shareOfCases = [&](int64_t part) {
    return printShare(double(part), double(sum.total.cases));
  };
  view["totals"] = labelled(
      {{"Time", printTime(sum.seconds)},
       {"Cases", printCount(sum.total.cases)},
       {"Defined", shareOfCases(sum.total.defined)},
       {"Changed", shareOfCases(sum.total.changed)},
       {"Compared by JIT", shareOfCases(sum.total.compared)},
       {summary.edgesAreExact ? "Edges" : "Edges, at least",
        printCount(sum.total.edges)},
       {"Time in triage", printShare(sum.triageSeconds, sum.workerSeconds)},
       {"Internal errors",
        sum.internalErrors ? printCount(sum.internalErrors) : ""}});
  auto chart = [&](StringRef label, int64_t Sample::*count) {
    return Object{{"label", label}, {"svg", drawChart(timelines, count)}};
  };
  view["charts"] = Array{chart("Edges reached", &Sample::edges),
                         chart("Findings", &Sample::findings),
                         chart("Cases", &Sample::cases)};
  if (sum.total.cases > 0)
    view["tables"] = Array{viewPasses(summary), viewMutators(sum)};
  viewPatterns(sum.coverage, view);
}

std::string writeHtmlReport(const Summary &summary) {
  size_t count = summary.findings.size();
  const Tally &total = summary.sum.total;
  Array known;
  for (const auto &[id, hits] : summary.sum.knownHits)
    known.push_back(
        Object{{"id", jsonText(id)}, {"hits", printCount(hits, "hit")}});

  Object view{
      {"headline",
       count == 0 ? "no findings" : printCount(int64_t(count), "finding")},
      {"hasFindings", count > 0},
      {"standings", countByStanding(summary.findings)},
      {"whyNone",
       !summary.sum.untested.empty()
           ? jsonText("None, but the passes are untested: " +
                      summary.sum.untested + ".")
       : total.cases > 0 && total.changed == 0
           ? "None, but no program was changed, so nothing was tested: try "
             "--stage, or --seeds with programs that the pass acts on."
       : total.tested == 0
           ? "None, but no program was changed and checked, so nothing was "
             "tested."
           : "None in " + printCount(total.changed, "changed program") + "."},
      {"hasKnown", !known.empty()},
      {"known", std::move(known)}};
  viewCampaigns(summary, view);
  Page page;
  for (const Finding &finding : summary.findings)
    page.addFinding(viewFinding(finding, count <= mostUnfolded));
  return std::move(page).finish(std::move(view));
}

} // namespace passfuzz
