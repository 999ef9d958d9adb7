//===- Display.cpp - Showing a campaign as it runs ------------------------===//

#include "tools/Display.h"

#include "fuzz/campaign/Store.h"
#include "support/Files.h"
#include "tools/Command.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace passfuzz {

static std::string clock(absl::Duration time) {
  time = absl::Trunc(time + absl::Milliseconds(500), absl::Seconds(1));
  // Abseil gives zero no unit.
  return time == absl::ZeroDuration() ? "0s" : absl::FormatDuration(time);
}

static std::string statusLine(const CampaignState &state,
                              const CampaignOptions &options) {
  const Tally &total = state.statistics.total;
  std::string left =
      options.deadline == absl::InfiniteDuration()
          ? ""
          : " (" +
                clock(std::max(options.deadline - monotonicTime(),
                               absl::ZeroDuration())) +
                " left)";
  double rate =
      total.cases / std::max(absl::ToDoubleSeconds(state.elapsed), 0.001);
  return formatv(
      "{0}{1}  cases {2} ({3:F0}/s)  compared {4}  edges {5}  findings {6}{7}",
      clock(state.elapsed), left, total.cases, rate, total.compared,
      total.edges, state.findings.size(),
      state.knownHits ? formatv("  known hits {0}", state.knownHits).str()
                      : "");
}

/// A heading and the `rows` passes with the most findings, then the most cases.
static SmallVector<std::string> passTable(const CampaignState &state,
                                          size_t rows) {
  std::map<StringRef, std::pair<int64_t, Tally>> byName;
  for (const auto &[name, tally] : state.statistics.passes)
    byName[name].second = tally;
  for (const auto &[id, finding] : state.findings)
    ++byName[finding.pass].first;
  SmallVector<std::tuple<int64_t, int64_t, StringRef>> order;
  for (const auto &[name, row] : byName)
    order.emplace_back(-row.first, -row.second.cases, name);
  llvm::sort(order);

  constexpr const char *layout = "  {0,-40}{1,9}{2,9}{3,8}{4,10}";
  SmallVector<std::string> lines = {
      formatv(layout, "pass", "cases", "changed", "edges", "findings")};
  for (const auto &entry : ArrayRef(order).take_front(rows)) {
    auto [findings, tally] = byName[std::get<StringRef>(entry)];
    lines.push_back(formatv(
        layout, std::get<StringRef>(entry), tally.cases,
        tally.cases ? std::to_string(100 * tally.changed / tally.cases) + "%"
                    : "-",
        tally.edges, findings));
  }
  return lines;
}

void Display::erase() {
  if (linesShown > 0)
    llvm::errs() << formatv("\033[{0}F\033[J", std::exchange(linesShown, 0));
}

void Display::onProgress(const CampaignState &state) {
  // Log lines grow sparser, so that a night's log can still be read.
  absl::Duration period =
      isTerminal
          ? absl::Milliseconds(250)
          : std::clamp(state.elapsed / 4, absl::Seconds(5), absl::Minutes(5));
  if (state.elapsed - lastShown < period)
    return;
  lastShown = state.elapsed;
  if (!isTerminal) {
    llvm::errs() << statusLine(state, options) << "\n";
    return;
  }

  // A line that wrapped or scrolled away could not be erased.
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
    size = {.ws_row = 24, .ws_col = 80};
  SmallVector<std::string> lines =
      passTable(state, std::clamp(size.ws_row - 4, 0, 12));
  lines.push_back(statusLine(state, options));
  std::string block;
  for (StringRef line : lines)
    block += printable(line.take_front(size.ws_col - 1)) + "\n";
  erase();
  llvm::errs() << block;
  linesShown = lines.size();
}

void Display::onFinding(const Finding &finding, StringRef folder) {
  onNote(formatv("{0}{1} after {2:F1}s: {3}\n  {4}",
                 finding.mark.state == State::Regression ? "regression: " : "",
                 nameOf(finding.verdict), finding.seconds, finding.title,
                 folder));
}

void Display::onNote(const Twine &message) {
  erase();
  llvm::errs() << printable(message.str()) << "\n";
}

void Display::onWarning(const Twine &message) {
  erase();
  printWarning(message);
}

static std::vector<const Finding *> ranked(const CampaignState &state) {
  std::vector<const Finding *> findings;
  for (const auto &[id, finding] : state.findings)
    findings.push_back(&finding);
  llvm::sort(findings, [](auto *a, auto *b) { return ranksBefore(*a, *b); });
  return findings;
}

void printJsonSummary(const CampaignState &state,
                      const CampaignOptions &options, raw_ostream &out) {
  using llvm::json::Object;
  llvm::json::Array findings, focus;
  for (const auto &[id, f] : state.findings)
    findings.push_back(
        Object{{"id", id},
               {"verdict", nameOf(f.verdict)},
               {"pass", jsonText(f.pass)},
               {"path", jsonText(findingFolder(options.out, id))},
               {"ops", f.ops},
               {"hits", f.hits},
               {"seconds", f.seconds},
               {"evidence", nameOf(f.evidence)},
               {"title", jsonText(f.title)},
               {"flaky", f.flaky},
               {"standing", nameOf(f.standing())},
               {"state", nameOf(f.mark.state)},
               {"url", jsonText(f.mark.url)},
               {"note", jsonText(f.mark.note)},
               {"shipped", jsonText(f.shipped)},
               {"upstream", jsonText(f.upstream)},
               {"new", state.newFindings.contains(id)}});
  for (auto [name, tally] : llvm::zip_equal(options.focus, state.focus))
    focus.push_back(Object{{"name", jsonText(name)},
                           {"tried", tally.tried},
                           {"fired", tally.fired},
                           {"compared", tally.compared},
                           {"tested", tally.tested}});
  Object passes;
  for (const auto &[name, pass] : state.statistics.coverage.passes)
    passes[name] = Object{{"reached", pass.reached}, {"changed", pass.changed}};
  PatternCounts patterns =
      countPatterns(state.statistics.coverage.allPatterns());
  const std::string &untested = state.statistics.untested;
  const Tally &total = state.statistics.total;
  out << llvm::json::Value(Object{
             {"seconds", absl::ToDoubleSeconds(state.elapsed)},
             {"cases", total.cases},
             {"defined", total.defined},
             {"changed", total.changed},
             {"compared", total.compared},
             {"tested", total.tested},
             {"claims", state.tested.claims},
             {"small", state.statistics.effort.small},
             {"small_changed", state.statistics.effort.smallChanged},
             {"untested", untested.empty() ? nullptr : jsonText(untested)},
             {"edges", total.edges},
             {"patterns", Object{{"offered", patterns.offered},
                                 {"tried", patterns.tried},
                                 {"fired", patterns.fired},
                                 {"folds_fired", patterns.foldsFired}}},
             {"passes", std::move(passes)},
             {"focus", std::move(focus)},
             {"known_hits", state.knownHits},
             {"unreduced", state.unreduced},
             {"internal_errors", state.statistics.internalErrors},
             {"seed", options.seed},
             {"findings", std::move(findings)}})
      << "\n";
  if (!untested.empty())
    printWarning("the passes are untested: " + untested);
}

/// The lines on patterns, on the passes of a pipeline and on each focus.
static void printCoverage(const CampaignState &state,
                          const CampaignOptions &options, raw_ostream &out) {
  if (PatternCounts patterns =
          countPatterns(state.statistics.coverage.allPatterns());
      patterns.offered + patterns.foldsFired > 0)
    out << patterns.str() << ": 'passfuzz coverage' lists them\n";
  if (Pipeline pipeline = options.scope.pipeline.value_or(Pipeline());
      pipeline.size() > 1 && !state.statistics.coverage.passes.empty()) {
    std::set<StringRef> shown;
    for (const PassCall &call : pipeline) {
      auto pass = state.statistics.coverage.passes.find(call.name);
      bool ran = pass != state.statistics.coverage.passes.end();
      if (shown.insert(call.name).second)
        out << formatv("  {0}: reached by {1} cases, changed {2}\n",
                       printable(call.name), ran ? pass->second.reached : 0,
                       ran ? pass->second.changed : 0);
    }
  }
  for (auto [name, tally] : llvm::zip_equal(options.focus, state.focus))
    out << formatv(
        "{0}: tried in {1} cases and fired in {2}, of which {3} were "
        "compared\n",
        printable(name), tally.tried, tally.fired, tally.compared);
}

static void printFindings(const CampaignState &state,
                          const CampaignOptions &options, size_t mostFindings,
                          raw_ostream &out) {
  size_t count = state.findings.size();
  out << formatv(
      "{0} finding{1} in {2}{3}:\n", count, count == 1 ? "" : "s",
      printable(findingFolder(options.out, "")),
      count > mostFindings
          ? formatv("; 'passfuzz report' has them all, and these are "
                    "the best {0}",
                    mostFindings)
                .str()
          : "");
  std::vector<const Finding *> findings = ranked(state);
  for (const Finding *finding : ArrayRef(findings).take_front(mostFindings)) {
    out << formatv("  {0}: {1}, ops {2}, hits {3}", printable(finding->id),
                   nameOf(finding->verdict), finding->ops, finding->hits)
        << (finding->flaky ? ", flaky" : "")
        << (finding->standing() == Standing::Plain
                ? ""
                : ", " + nameOf(finding->standing()).str());
    if (finding->mark.state != State::New)
      out << ", " << nameOf(finding->mark.state);
    out << "\n    " << printable(finding->title) << "\n";
    if (!finding->shipped.empty())
      out << "    not new: passfuzz comes with it, as "
          << printable(finding->shipped)
          << (finding->upstream.empty() ? "" : "; see ")
          << printable(finding->upstream) << "\n";
  }
  out << "In all: "
      << countByStanding(llvm::to_vector_of<Finding, 0>(
             llvm::make_second_range(state.findings)))
      << ".\n";
  if (size_t shipped = llvm::count_if(
          findings, [](const Finding *f) { return !f->shipped.empty(); }))
    out << formatv(
        "New: {0}. Among the findings that come with passfuzz: {1}.\n",
        count - shipped, shipped);
  out << "Each folder has a report.md to file and, if mlir-opt and mlir-runner "
         "can run the case, a repro.sh.\n";
}

void printSummary(const CampaignState &state, const CampaignOptions &options,
                  size_t mostFindings, raw_ostream &out) {
  const Tally &total = state.statistics.total;
  out << formatv("\n{0} cases in {1}, from seed {2}: {3} defined, {4} changed, "
                 "{5} compared, {6} tested, {7} edges\n",
                 total.cases, clock(state.elapsed), options.seed, total.defined,
                 total.changed, total.compared, total.tested, total.edges);
  if (const Effort &effort = state.statistics.effort; effort.small > 0)
    out << formatv("{0} small programs besides, of which {1} changed\n",
                   effort.small, effort.smallChanged);
  if (state.tested.claims > 0)
    out << state.tested.claims << " claims of analyses were checked\n";
  printCoverage(state, options, out);
  if (state.knownHits)
    out << state.knownHits << " hits on known findings\n";
  if (state.unreduced)
    out << state.unreduced << " more failing cases were not reduced\n";
  if (state.statistics.internalErrors)
    out << formatv("{0} internal error{1} in passfuzz itself: see {2}\n",
                   state.statistics.internalErrors,
                   state.statistics.internalErrors == 1 ? "" : "s",
                   printable(internalErrorFolder(options.out)));
  if (const Reasons &unjudged = state.tested.unjudged; unjudged.total() > 0)
    out << formatv("{0} changed cases got no verdict, most often since {1}\n",
                   unjudged.total(),
                   printable(unjudged.commonest(1).front().text));
  std::string untested = printable(state.statistics.untested);
  if (state.findings.empty() && !untested.empty())
    out << "No findings, but " << untested << ".\nThe passes are untested.\n";
  else if (state.findings.empty())
    out << "No findings.\n";
  else if (!untested.empty())
    out << "The passes are untested: " << untested << ".\n";
  if (!state.findings.empty())
    printFindings(state, options, mostFindings, out);
}

} // namespace passfuzz
