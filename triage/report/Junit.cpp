//===- Junit.cpp - Results for test dashboards ----------------------------===//

#include "triage/report/Junit.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace passfuzz {

/// XML has no way to write most control characters, U+FFFE or U+FFFF.
static std::string escapeXml(StringRef text) {
  std::string valid =
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::ranges::replace_if(
      valid, [](uint8_t c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  absl::StrReplaceAll({{"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}}, &valid);
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

static std::string bodyOf(const JunitTest &test) {
  if (test.outcome == JunitTest::Passed)
    return "";
  if (test.outcome == JunitTest::Skipped)
    return "<skipped message=\"" + escapeXml(test.message) + "\"/>";
  return formatv(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                 test.outcome == JunitTest::Failure ? "failure" : "error",
                 escapeXml(test.type), escapeXml(test.message),
                 escapeXml(test.details));
}

std::string writeJunit(ArrayRef<JunitTest> tests, double seconds) {
  std::string lines;
  for (const JunitTest &test : tests)
    lines +=
        formatv("    <testcase classname=\"{0}\" name=\"{1}\">{2}</testcase>\n",
                escapeXml(test.className), escapeXml(test.name), bodyOf(test));
  auto count = [&](JunitTest::Outcome outcome) {
    return std::ranges::count(tests, outcome, &JunitTest::outcome);
  };
  std::string counts = formatv(
      R"(tests="{0}" failures="{1}" errors="{2}" skipped="{3}" time="{4:F3}")",
      tests.size(), count(JunitTest::Failure), count(JunitTest::Error),
      count(JunitTest::Skipped), seconds);
  return formatv("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<testsuites {0}>\n  <testsuite name=\"passfuzz\" {0}>\n"
                 "{1}  </testsuite>\n</testsuites>\n",
                 counts, lines);
}

} // namespace passfuzz
