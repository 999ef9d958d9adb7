//===- TextReports.cpp - Campaigns as Markdown, SARIF and JUnit -----------===//

#include "triage/report/TextReports.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace passfuzz {

namespace json = llvm::json;

/// "reported, https://..., a note".
static std::string describe(const Mark &mark) {
  SmallVector<StringRef> parts = {nameOf(mark.state), mark.url, mark.note};
  llvm::erase(parts, "");
  return llvm::join(parts, ", ");
}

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

static std::string codeBlock(StringRef code) {
  std::string fence = "```";
  while (code.contains(fence))
    fence += '`';
  return formatv("{0}mlir\n{1}\n{0}\n", fence, code.rtrim());
}

static void writeDetails(const Summary::Cause &cause, raw_ostream &out) {
  // GitHub refuses a job summary of more than 1 MiB.
  constexpr size_t longestProgram = 8 << 10;
  const Finding &finding = cause.finding;
  out << "\n## " << escapeMarkdown(finding.title) << "\n\n";
  auto item = [&](StringRef label, StringRef text) {
    if (!text.empty())
      out << "- " << label << ": " << escapeMarkdown(text) << "\n";
  };
  item("Reason", finding.reason);
  item("Culprit", finding.culprit);
  item("Pipeline", finding.pipeline);
  item("State", describe(finding.mark));
  for (const std::string &tag : finding.tags)
    item("May be disputed", tag);
  item("Folder", cause.path);
  if (finding.before.size() <= longestProgram)
    out << "\n" << codeBlock(finding.before);
}

std::string writeMarkdownReport(const Summary &summary) {
  std::string text;
  llvm::raw_string_ostream out(text);
  size_t count = summary.causes.size();
  out << formatv("# passfuzz: {0} finding{1}\n",
                 count ? std::to_string(count) : "no", count == 1 ? "" : "s");
  if (const Tally &total = summary.sum.total; total.cases > 0)
    out << formatv("\n{0} cases, of which {1} were changed and {2} compared.\n",
                   total.cases, total.changed, total.compared);
  if (summary.sum.total.tested == 0 && count == 0)
    out << "\n**Nothing was tested:** no program was changed and checked.\n";
  if (PatternCounts patterns =
          countPatterns(summary.sum.coverage.allPatterns());
      patterns.offered > 0)
    out << patterns.str() << ".\n";
  if (size_t known = summary.sum.knownHits.size())
    out << "Left out as known: " << known << ".\n";

  if (count > 0)
    out << "\n| finding | id | verdict | state | evidence | ops | hits |\n"
           "|---|---|---|---|---|--:|--:|\n";
  for (const auto &[finding, path] : summary.causes)
    out << formatv("| {0} | {1} | {2} | {3} | {4} | {5} | {6} |\n",
                   escapeMarkdown(finding.title), escapeMarkdown(finding.id),
                   nameOf(finding.verdict), nameOf(finding.mark.state),
                   nameOf(finding.evidence), finding.ops, finding.hits);
  for (const Summary::Cause &cause : summary.causes)
    writeDetails(cause, out);
  return text;
}

//===----------------------------------------------------------------------===//
// SARIF
//===----------------------------------------------------------------------===//

static std::string uriOf(StringRef path) {
  std::string uri = llvm::sys::path::is_absolute(path) ? "file://" : "";
  for (char c : llvm::sys::path::remove_leading_dotslash(path))
    uri += llvm::isAlnum(c) || StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(StringRef(&c, 1));
  return uri;
}

/// In a SARIF message, brackets would make a link.
static json::Object sarifMessage(StringRef text) {
  std::string escaped;
  for (char c : text)
    (escaped += c == '[' || c == ']' || c == '\\' ? "\\" : "") += c;
  return json::Object{{"text", jsonText(escaped)}};
}

static json::Object sarifResult(const Summary::Cause &cause) {
  const Finding &finding = cause.finding;
  json::Object place{
      {"artifactLocation",
       json::Object{{"uri", uriOf(joinPath(cause.path, "repro.mlir"))}}},
      {"region", json::Object{{"startLine", 1}}}};
  json::Object result{
      {"ruleId", nameOf(finding.verdict)},
      {"level", finding.tags.empty() && !finding.flaky ? "error" : "warning"},
      {"message", sarifMessage(finding.title + ": " + finding.reason)},
      {"locations",
       json::Array{json::Object{{"physicalLocation", std::move(place)}}}},
      {"partialFingerprints",
       json::Object{{"passfuzzId/v1", jsonText(finding.id)}}},
      {"occurrenceCount", std::max<int64_t>(finding.hits, 1)},
      {"properties", json::Object{{"id", jsonText(finding.id)},
                                  {"pass", jsonText(finding.pass)},
                                  {"culprit", jsonText(finding.culprit)},
                                  {"evidence", nameOf(finding.evidence)},
                                  {"state", nameOf(finding.mark.state)},
                                  {"url", jsonText(finding.mark.url)}}}};
  if (!finding.mark.isOpen())
    result["suppressions"] = json::Array{
        json::Object{{"kind", "external"},
                     {"justification", jsonText(describe(finding.mark))}}};
  return result;
}

std::string writeSarifReport(const Summary &summary) {
  constexpr std::pair<Verdict, StringLiteral> verdicts[] = {
      {Verdict::Miscompile, "A pass changes what a program computes."},
      {Verdict::Lowering, "The lowering changes what a program computes."},
      {Verdict::Crash, "A pass dies."},
      {Verdict::Hang, "A pass runs out of time or memory."},
      {Verdict::InvalidIR, "A pass leaves IR that does not verify."}};
  json::Array rules, results;
  for (auto [verdict, meaning] : verdicts)
    rules.push_back(json::Object{{"id", nameOf(verdict)},
                                 {"shortDescription", sarifMessage(meaning)}});
  for (const Summary::Cause &cause : summary.causes)
    if (cause.finding.mark.state != State::Fixed)
      results.push_back(sarifResult(cause));

  json::Object driver{{"name", "passfuzz"}, {"rules", std::move(rules)}};
  json::Object run{{"tool", json::Object{{"driver", std::move(driver)}}},
                   {"results", std::move(results)}};
  json::Value log =
      json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", json::Array{std::move(run)}}};
  return formatv("{0:2}\n", log);
}

//===----------------------------------------------------------------------===//
// JUnit
//===----------------------------------------------------------------------===//

/// XML has no way to write most control characters.
static std::string escapeXml(StringRef text) {
  std::string valid = json::isUTF8(text) ? text.str() : json::fixUTF8(text);
  std::ranges::replace_if(
      valid, [](uint8_t c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

std::string writeJunitReport(const Summary &summary) {
  std::string tests;
  int count = 0, failures = 0, skipped = 0;
  auto addTest = [&](StringRef pass, StringRef name, StringRef body) {
    ++count;
    tests +=
        formatv("    <testcase classname=\"{0}\" name=\"{1}\">{2}</testcase>\n",
                escapeXml(pass), escapeXml(name), body);
  };
  auto skip = [&](StringRef why) {
    ++skipped;
    return "<skipped message=\"" + escapeXml(why) + "\"/>";
  };

  std::set<StringRef> blamed;
  for (const auto &[finding, path] : summary.causes) {
    blamed.insert(finding.pass);
    std::string body;
    if (finding.mark.isOpen()) {
      ++failures;
      body = formatv("<failure type=\"{0}\" message=\"{1}\">{2}</failure>",
                     nameOf(finding.verdict), escapeXml(finding.title),
                     escapeXml(formatv("{0}\n{1}\n\n{2}", finding.reason, path,
                                       finding.before)
                                   .str()));
    } else if (finding.mark.state != State::Fixed) {
      body = skip(describe(finding.mark));
    }
    addTest(finding.pass, finding.id, body);
  }
  for (const auto &[pass, tally] : summary.sum.passes)
    if (!blamed.contains(pass))
      addTest(pass, "no finding",
              tally.tested > 0 ? ""
                               : skip("no program was changed and checked"));

  std::string counts =
      formatv(R"(tests="{0}" failures="{1}" errors="0" skipped="{2}" )"
              R"(time="{3:F3}")",
              count, failures, skipped, summary.sum.seconds);
  return formatv("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<testsuites {0}>\n  <testsuite name=\"passfuzz\" {0}>\n"
                 "{1}  </testsuite>\n</testsuites>\n",
                 counts, tests);
}

} // namespace passfuzz
