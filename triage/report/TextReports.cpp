//===- TextReports.cpp - Campaigns as Markdown, SARIF and JUnit -----------===//

#include "support/Files.h"
#include "triage/report/Junit.h"
#include "triage/report/Reports.h"
#include "triage/report/Sarif.h"
#include "triage/repro/Template.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace passfuzz {

//===----------------------------------------------------------------------===//
// Markdown
//===----------------------------------------------------------------------===//

/// `text` as one line in which nothing is markup.
static std::string escapeMarkdown(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (StringRef("\\`*_[]<>|&~$!#@").contains(c))
      escaped += '\\';
    escaped += uint8_t(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

static void writeDetails(const Finding &finding, raw_ostream &out) {
  // GitHub refuses a job summary of more than 1 MiB.
  constexpr size_t longestProgram = 8 << 10;
  out << "\n## " << escapeMarkdown(finding.title) << "\n\n";
  auto item = [&](StringRef label, StringRef text) {
    if (!text.empty())
      out << "- " << label << ": " << escapeMarkdown(text) << "\n";
  };
  item("Reason", finding.reason);
  item("Culprit", finding.culprit);
  item("Pipeline", finding.pipeline);
  item("State", finding.mark.describe());
  for (const std::string &tag : finding.tags)
    item("May be disputed", tag);
  item("Folder", finding.folder);
  if (finding.before.size() <= longestProgram)
    out << "\n" << codeBlock(finding.before, "mlir") << "\n";
}

std::string writeMarkdownReport(const Summary &summary) {
  std::string text;
  llvm::raw_string_ostream out(text);
  size_t count = summary.findings.size();
  out << formatv("# passfuzz: {0} finding{1}\n",
                 count ? std::to_string(count) : "no", count == 1 ? "" : "s");
  if (const Tally &total = summary.sum.total; total.cases > 0)
    out << formatv("\n{0} cases, of which {1} were changed and {2} compared.\n",
                   total.cases, total.changed, total.compared);
  if (!summary.sum.untested.empty())
    out << "\n**The passes are untested:** "
        << escapeMarkdown(summary.sum.untested) << ".\n";
  else if (summary.sum.total.tested == 0 && count == 0)
    out << "\n**Nothing was tested:** no program was changed and checked.\n";
  if (PatternCounts patterns =
          countPatterns(summary.sum.coverage.allPatterns());
      patterns.offered > 0)
    out << patterns.str() << ".\n";
  if (size_t known = summary.sum.knownHits.size())
    out << "Left out as known: " << known << ".\n";

  if (count > 0)
    out << "\n"
        << countByStanding(summary.findings) << ".\n"
        << "\n| finding | id | verdict | state | evidence | ops | hits |\n"
           "|---|---|---|---|---|--:|--:|\n";
  for (const Finding &finding : summary.findings)
    out << formatv("| {0} | {1} | {2} | {3} | {4} | {5} | {6} |\n",
                   escapeMarkdown(finding.title), escapeMarkdown(finding.id),
                   nameOf(finding.verdict), nameOf(finding.mark.state),
                   nameOf(finding.evidence), finding.ops, finding.hits);
  for (const Finding &finding : summary.findings)
    writeDetails(finding, out);
  return text;
}

//===----------------------------------------------------------------------===//
// SARIF and JUnit
//===----------------------------------------------------------------------===//

std::string writeSarifReport(const Summary &summary) {
  std::vector<SarifResult> results;
  for (const Finding &finding : summary.findings)
    if (finding.mark.state != State::Fixed)
      results.push_back(sarifResultOf(finding));
  return writeSarif(results);
}

std::string writeJunitReport(const Summary &summary) {
  std::vector<JunitTest> tests;
  std::set<StringRef> blamed;
  for (const Finding &finding : summary.findings) {
    blamed.insert(finding.pass);
    if (finding.mark.isOpen())
      tests.push_back({finding.pass, finding.id, JunitTest::Failure,
                       finding.title, nameOf(finding.verdict).str(),
                       formatv("{0}\n{1}\n\n{2}", finding.reason,
                               finding.folder, finding.before)});
    else
      tests.push_back({finding.pass, finding.id,
                       finding.mark.state == State::Fixed ? JunitTest::Passed
                                                          : JunitTest::Skipped,
                       finding.mark.describe()});
  }
  const Statistics &sum = summary.sum;
  for (const auto &[pass, tally] : sum.passes)
    if (!blamed.contains(pass))
      tests.push_back(
          {pass, "no finding",
           tally.tested > 0 && sum.untested.empty() ? JunitTest::Passed
                                                    : JunitTest::Skipped,
           sum.untested.empty() ? "no program was changed and checked"
                                : sum.untested});
  if (sum.internalErrors > 0)
    tests.push_back(
        {"passfuzz", "no internal error", JunitTest::Error,
         formatv("passfuzz's own code died on {0} cases", sum.internalErrors),
         "internal-error"});
  return writeJunit(tests, sum.seconds);
}

} // namespace passfuzz
