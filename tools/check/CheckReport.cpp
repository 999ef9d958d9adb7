//===- CheckReport.cpp - What a check says in the end ---------------------===//

#include "tools/check/CheckReport.h"

#include "support/Files.h"
#include "triage/report/Junit.h"
#include "triage/report/Sarif.h"

#include "llvm/Support/WithColor.h"

namespace passfuzz {

static Reasons reasonsFor(TestResult::Status status,
                          ArrayRef<TestResult> results) {
  Reasons reasons;
  for (const TestResult &result : results) {
    if (result.status != status)
      continue;
    // One op or one error in two places is one reason.
    StringRef reason = result.reason;
    if (reason.consume_front(result.file))
      reason = reason.ltrim(":0123456789").ltrim();
    auto [op, rest] = reason.split(" at " + result.file + ":");
    reasons.add((op + rest.ltrim("0123456789")).str());
  }
  return reasons;
}

std::optional<std::string> CheckReport::whyUntested() const {
  for (auto [name, tally] : llvm::zip_equal(focusNames, focus))
    if (std::optional<std::string> why = tally.whyUntested(name))
      return why;
  size_t unjudged = count(TestResult::Unjudged),
         judged = count(TestResult::Checked) + count(TestResult::Failed) +
                  count(TestResult::Excused);
  if (unjudged > judged)
    return formatv(
        "{0} of {1} functions that a RUN line changes got no verdict", unjudged,
        unjudged + judged);
  if (suite.tests.empty())
    return "no file has a RUN line that transforms a program";
  return std::nullopt;
}

static std::string placeOf(const TestResult &result) {
  return formatv("{0}:{1}{2}{3}", result.file, result.line,
                 result.entry.empty() ? "" : ": @", result.entry);
}

static std::string describeRunLine(const TestResult &result) {
  if (result.runLine == 0)
    return "";
  return formatv("  RUN line {0}: {1}\n", result.runLine, result.command);
}

static void printReasons(const Reasons &reasons, raw_ostream &out) {
  constexpr size_t mostReasons = 5, longestReason = 160;
  for (const Reasons::Entry &entry : reasons.commonest(mostReasons))
    out << formatv(
        "  {0,8}    {1}\n", entry.count,
        printable(
            StringRef(entry.text).split('\n').first.take_front(longestReason)));
}

void CheckReport::print(raw_ostream &out) const {
  auto printFailure = [&](const Twine &place, Verdict verdict) {
    out << "\n" << printable(place.str()) << ": ";
    llvm::WithColor(out, raw_ostream::RED, /*Bold=*/true) << nameOf(verdict);
    out << "\n";
  };
  for (const TestResult &result : results) {
    if (result.status != TestResult::Failed)
      continue;
    printFailure(placeOf(result), result.verdict);
    out << printable(describeRunLine(result)) << result.details;
  }
  for (const auto &[finding, folder] : findings) {
    printFailure(joinPath(folder, "repro.mlir") + ":1", finding.verdict);
    out << printable(formatv("  found by fuzzing: {0}\n  {1}\n", finding.title,
                             finding.reason)
                         .str());
  }

  out << formatv(
      "\n{0} functions under {1} RUN lines of {2} files, in {3:F0}s\n",
      results.size() - count(TestResult::Error), suite.commands.size(),
      suite.files, seconds);
  auto row = [&](size_t number, const Twine &label) {
    out << formatv("{0,8}  {1}\n", number, label.str());
  };
  row(count(TestResult::Checked),
      formatv("checked, {0} of them on every input",
              llvm::count_if(results, [](const TestResult &result) {
                return result.status == TestResult::Checked &&
                       result.isExhaustive;
              })));
  row(count(TestResult::Unchanged), "unchanged");
  row(count(TestResult::Unjudged), "unjudged");
  printReasons(reasonsFor(TestResult::Unjudged, results), out);
  row(count(TestResult::Failed), "failed");
  if (size_t excused = count(TestResult::Excused)) {
    row(excused, "failed, but excused");
    printReasons(reasonsFor(TestResult::Excused, results), out);
  }
  if (size_t errors = count(TestResult::Error) + suite.errors.size()) {
    row(errors, "sections or files could not be run");
    printReasons(reasonsFor(TestResult::Error, results), out);
  }
  if (suite.skipped.total() > 0) {
    row(suite.skipped.total(), "RUN lines or files skipped");
    printReasons(suite.skipped, out);
  }
  if (suite.sectionsExpectingErrors > 0)
    row(suite.sectionsExpectingErrors, "sections skipped that expect an error");
  if (fuzzed.cases > 0)
    out << formatv(
        "Fuzzing: {0} cases, {1} changed, {2} checked, {3} findings\n",
        fuzzed.cases, fuzzed.changed, fuzzed.tested, findings.size());
  for (auto [name, tally] : llvm::zip_equal(focusNames, focus))
    out << formatv("{0}: fired in {1} cases, of which {2} were checked\n",
                   printable(name), tally.fired, tally.tested);
  if (internalErrors > 0)
    out << internalErrors << " internal errors in passfuzz itself\n";
  if (std::optional<std::string> why = whyUntested())
    out << "Untested: " << printable(*why) << ".\n";
}

std::string CheckReport::junit() const {
  constexpr JunitTest::Outcome outcomes[] = {
      JunitTest::Passed,  JunitTest::Passed,  JunitTest::Skipped,
      JunitTest::Failure, JunitTest::Skipped, JunitTest::Error};
  std::vector<JunitTest> tests;
  for (const TestResult &result : results)
    tests.push_back({result.file,
                     formatv("@{0} on line {1}, RUN line {2}", result.entry,
                             result.line, result.runLine),
                     outcomes[result.status], result.reason,
                     nameOf(result.verdict).str(),
                     describeRunLine(result) + result.details});
  for (const std::string &error : suite.errors)
    tests.push_back({"passfuzz", error, JunitTest::Error, error, "input"});
  for (const auto &[finding, folder] : findings)
    tests.push_back({finding.pass, finding.id, JunitTest::Failure,
                     finding.title, nameOf(finding.verdict).str(),
                     finding.reason + "\n" + folder});
  if (std::optional<std::string> why = whyUntested())
    tests.push_back({"passfuzz", "tested", JunitTest::Error, *why, "untested"});
  return writeJunit(tests, seconds);
}

std::string CheckReport::sarif() const {
  std::vector<SarifResult> all;
  for (const TestResult &result : results) {
    bool isExcused = result.status == TestResult::Excused;
    if (result.status == TestResult::Failed || isExcused)
      all.push_back(
          {.verdict = result.verdict,
           .message = formatv("@{0}: {1} in {2}\n{3}{4}", result.entry,
                              nameOf(result.verdict), result.pass,
                              describeRunLine(result), result.details),
           .file = result.file,
           .line = result.line,
           .id = formatv("{0} @{1} {2}", result.file, result.entry,
                         result.command),
           .justification = isExcused ? result.reason : "",
           .properties =
               llvm::json::Object{{"pass", jsonText(result.pass)},
                                  {"culprit", jsonText(result.culprit)},
                                  {"run_line", result.runLine}}});
  }
  for (const auto &[finding, folder] : findings)
    all.push_back(sarifResultOf(finding));
  return writeSarif(all);
}

} // namespace passfuzz
