//===- Sarif.cpp - Results for code scanning ------------------------------===//

#include "triage/report/Sarif.h"

#include "support/Files.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace passfuzz {

namespace json = llvm::json;

namespace {
struct Rule {
  Verdict verdict;
  StringLiteral summary, description;
};
} // namespace

constexpr Rule rules[] = {
    {Verdict::Miscompile, "A pass changes what a program computes.",
     "On an input for which the program is defined, it gives another result "
     "after the pass, or has become undefined."},
    {Verdict::Lowering, "The lowering changes what a program computes.",
     "The program gives a wrong result even without the passes under test, so "
     "a pass that lowers it is at fault."},
    {Verdict::Unsound, "An analysis claims what is false.",
     "On an input for which the program is defined, a claim that passes "
     "believe does not hold."},
    {Verdict::Crash, "A pass dies.",
     "A pass ends its process on a program that verifies."},
    {Verdict::Hang, "A pass runs out of time or memory.",
     "A pass does not finish within its limits on a program that verifies."},
    {Verdict::InvalidIR, "A pass leaves IR that does not verify.",
     "The program verifies before the pass, and not after it."}};

constexpr StringLiteral help =
    "Run 'passfuzz replay' on the file to see the fault again, and 'passfuzz "
    "reduce' for a small reproducer.";

static std::string uriOf(StringRef path) {
  std::string uri = llvm::sys::path::is_absolute(path) ? "file://" : "";
  for (char c : llvm::sys::path::remove_leading_dotslash(path))
    uri += llvm::isAlnum(c) || StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(StringRef(&c, 1));
  return uri;
}

/// Brackets would make a link, and braces a placeholder.
static json::Object message(StringRef text) {
  return json::Object{
      {"text", jsonText(absl::StrReplaceAll(text.str(), {{"[", "\\["},
                                                         {"]", "\\]"},
                                                         {"\\", "\\\\"},
                                                         {"{", "{{"},
                                                         {"}", "}}"}}))}};
}

/// The whole of that line, in UTF-16 code units.
static json::Object regionOf(StringRef file, int line) {
  std::string contents = readFile(file).value_or("");
  StringRef rest = contents;
  for (int number = 1; number < line; ++number)
    rest = rest.split('\n').second;
  int64_t length = 0;
  for (uint8_t byte : rest.split('\n').first.rtrim())
    length += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
  return json::Object{{"startLine", line},
                      {"startColumn", 1},
                      {"endLine", line},
                      {"endColumn", length + 1}};
}

static json::Value toJSON(const SarifResult &result) {
  json::Object place{
      {"artifactLocation", json::Object{{"uri", uriOf(result.file)}}},
      {"region", regionOf(result.file, result.line)}};
  // SARIF wants this array on every result, or on none.
  json::Array suppressions;
  if (!result.justification.empty())
    suppressions.push_back(
        json::Object{{"kind", "external"},
                     {"justification", jsonText(result.justification)}});
  return json::Object{
      {"ruleId", nameOf(result.verdict)},
      {"level", result.isDisputable ? "warning" : "error"},
      {"message", message(result.message)},
      {"locations",
       json::Array{json::Object{{"physicalLocation", std::move(place)}}}},
      // GitHub tells alerts apart by the second alone.
      {"partialFingerprints",
       json::Object{{"passfuzzId/v1", jsonText(result.id)},
                    {"primaryLocationLineHash", digest(result.id) + ":1"}}},
      {"occurrenceCount", std::max<int64_t>(result.occurrences, 1)},
      {"suppressions", std::move(suppressions)},
      {"properties", json::Object(result.properties)}};
}

SarifResult sarifResultOf(const Finding &finding) {
  return {.verdict = finding.verdict,
          .isDisputable = !finding.tags.empty() || finding.flaky,
          .message = finding.title + ": " + finding.reason,
          .file = joinPath(finding.folder, "repro.mlir"),
          .id = finding.id,
          .occurrences = finding.hits,
          .justification = finding.mark.isOpen() ? "" : finding.mark.describe(),
          .properties = json::Object{{"id", jsonText(finding.id)},
                                     {"pass", jsonText(finding.pass)},
                                     {"culprit", jsonText(finding.culprit)},
                                     {"evidence", nameOf(finding.evidence)},
                                     {"state", nameOf(finding.mark.state)},
                                     {"url", jsonText(finding.mark.url)}}};
}

std::string writeSarif(ArrayRef<SarifResult> results) {
  json::Array descriptors;
  for (const Rule &rule : rules)
    descriptors.push_back(
        json::Object{{"id", nameOf(rule.verdict)},
                     {"shortDescription", message(rule.summary)},
                     {"fullDescription", message(rule.description)},
                     {"help", message(help)}});
  json::Object driver{{"name", "passfuzz"}, {"rules", std::move(descriptors)}};
  json::Object run{{"tool", json::Object{{"driver", std::move(driver)}}},
                   {"columnKind", "utf16CodeUnits"},
                   {"results", json::Array(results)}};
  json::Value log =
      json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", json::Array{std::move(run)}}};
  return formatv("{0:2}\n", log);
}

} // namespace passfuzz
