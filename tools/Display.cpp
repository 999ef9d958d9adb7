//===- Display.cpp - Showing a campaign as it runs ------------------------===//

#include "tools/Display.h"

#include "fuzz/Store.h"
#include "support/Files.h"
#include "tools/Command.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace passfuzz {

static std::string clock(absl::Duration time) {
  return absl::FormatDuration(
      absl::Trunc(time + absl::Milliseconds(500), absl::Seconds(1)));
}

static std::string statusLine(const CampaignState &state,
                              const CampaignOptions &options) {
  std::string left = options.time == absl::InfiniteDuration()
                         ? ""
                         : " (" +
                               clock(std::max(options.time - state.elapsed,
                                              absl::ZeroDuration())) +
                               " left)";
  double rate =
      state.total.cases / std::max(absl::ToDoubleSeconds(state.elapsed), 0.001);
  return formatv(
      "{0}{1}  cases {2} ({3:F0}/s)  compared {4}  edges {5}  findings {6}{7}",
      clock(state.elapsed), left, state.total.cases, rate, state.total.compared,
      state.total.edges, state.findings.size(),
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
  onNote(formatv("{0} after {1:F1}s: {2}\n  {3}", nameOf(finding.verdict),
                 finding.seconds, finding.title, folder));
}

void Display::onNote(const Twine &message) {
  erase();
  llvm::errs() << printable(message.str()) << "\n";
}

static llvm::json::Value summaryJson(const CampaignState &state,
                                     const CampaignOptions &options) {
  llvm::json::Array findings;
  for (const auto &[id, f] : state.findings)
    findings.push_back(
        llvm::json::Object{{"id", id},
                           {"verdict", nameOf(f.verdict)},
                           {"pass", jsonText(f.pass)},
                           {"path", jsonText(findingFolder(options.out, id))},
                           {"ops", f.ops},
                           {"hits", f.hits},
                           {"seconds", f.seconds},
                           {"evidence", nameOf(f.evidence)},
                           {"title", jsonText(f.title)},
                           {"flaky", f.flaky}});
  const Tally &total = state.total;
  return llvm::json::Object{{"seconds", absl::ToDoubleSeconds(state.elapsed)},
                            {"cases", total.cases},
                            {"defined", total.defined},
                            {"changed", total.changed},
                            {"compared", total.compared},
                            {"edges", total.edges},
                            {"known_hits", state.knownHits},
                            {"seed", options.seed},
                            {"findings", std::move(findings)}};
}

void printSummary(const CampaignState &state, const CampaignOptions &options,
                  bool asJson, raw_ostream &out) {
  if (asJson) {
    out << summaryJson(state, options) << "\n";
    return;
  }
  const Tally &total = state.total;
  out << formatv("\n{0} cases in {1}, from seed {2}: {3} defined, {4} changed, "
                 "{5} compared, {6} edges\n",
                 total.cases, clock(state.elapsed), options.seed, total.defined,
                 total.changed, total.compared, total.edges);
  if (state.knownHits)
    out << state.knownHits << " hits on known findings\n";
  if (state.findings.empty()) {
    out << (total.changed == 0 && total.cases > 0
                ? "No findings, but the pass changed no program: try --stage, "
                  "or --seeds with programs that it acts on.\n"
                : "No findings.\n");
    return;
  }
  out << formatv("{0} finding{1} in {2}:\n", state.findings.size(),
                 state.findings.size() == 1 ? "" : "s",
                 printable(findingFolder(options.out, "")));
  for (const auto &[id, finding] : state.findings)
    out << formatv("  {0}: {1}, ops {2}, hits {3}{4}\n    {5}\n", id,
                   nameOf(finding.verdict), finding.ops, finding.hits,
                   finding.flaky ? ", flaky" : "", printable(finding.title));
  out << "Each folder has a report.md to file, and a repro.sh that needs only "
         "mlir-opt and mlir-runner.\n";
}

} // namespace passfuzz
