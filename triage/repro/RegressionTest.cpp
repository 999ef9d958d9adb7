//===- RegressionTest.cpp - A finding as a lit test -----------------------===//

#include "triage/repro/RegressionTest.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

/// Stands for the test's own file until `%` has been escaped.
constexpr StringLiteral thisFile = "\1", runnerLibraries = "\2";

static std::string runLine(const Twine &command) {
  return "// RUN: " +
         absl::StrReplaceAll(command.str(),
                             {{"%", "%%"},
                              {thisFile.data(), "%s"},
                              {runnerLibraries.data(),
                               "%mlir_c_runner_utils,%mlir_runner_utils"},
                              {" |\n  ", " \\\n// RUN:   | "},
                              {"\n", " "}}) +
         "\n";
}

/// `text` as a comment in which FileCheck finds no directive.
static std::string comment(const Twine &text) {
  return "// COM: " + absl::StrReplaceAll(text.str(), {{"\n", " "}}) + "\n";
}

/// After `END.` lit reads no command, whatever the program's names hold.
static std::string endOfCommands(const Finding &finding) {
  return "// END.\n\n" + comment(finding.title) + "\n";
}

static std::string testPassSurvives(const Finding &finding,
                                    const StockSteps &steps) {
  std::string command = steps.failingCommand(
      thisFile, finding.verdict == Verdict::Hang ? std::string("timeout 10")
                                                 : "env " + heapSettings.str());
  return runLine(command + " |\n  FileCheck " + thisFile) +
         endOfCommands(finding) + "// CHECK-LABEL: module\n" + steps.program;
}

static std::string testResults(const Finding &finding,
                               const StockSteps &steps) {
  std::string text =
      "// RUN: rm -rf %t && split-file %s %t && cd %t\n" +
      runLine(steps.lowerCommand("repro.mlir",
                                 finding.verdict == Verdict::Miscompile) +
              " |\n  " + steps.runCommand(" |\n  ", runnerLibraries) +
              " |\n  FileCheck " + thisFile + " --match-full-lines") +
      endOfCommands(finding) +
      comment("After a marker come each element's value and its bit pattern.") +
      "// CHECK: " + driverMarker.str() + "\n";
  for (const Row &row : steps.driver.rows) {
    text += comment(row.name + " is " + row.right);
    bool isNaN = row.right == "nan";
    std::string bits = allowedBitsRegex(isNaN ? Row() : row);
    if (StringRef(bits).find_first_of("[|") != StringRef::npos)
      bits = "{{(" + bits + ")}}";
    text += std::string("// CHECK-NEXT: ") + (isNaN ? "{{-?nan}}" : "{{.+}}") +
            "\n// CHECK-NEXT: " + bits + "\n";
  }
  text += "\n//--- repro.mlir\n" + steps.program + "\n//--- " +
          steps.driverFile().str() + "\n" + steps.driver.text;
  if (steps.translation)
    text += "\n//--- head.h\n" + steps.translation->head;
  for (const auto &[file, schedule] : steps.schedules)
    text += "\n//--- " + file + "\n" + schedule.str();
  return text;
}

static std::string testIRChanges(const Finding &finding,
                                 const StockSteps &steps, StringRef wrongIR) {
  std::string text =
      runLine(steps.transformCommand(thisFile, /*withPasses=*/true) +
              " |\n  not FileCheck " + thisFile + " --check-prefix=WRONG") +
      endOfCommands(finding) +
      comment("No run shows this fault, so the test fails while the output is "
              "the wrong IR below.") +
      comment("Once it is not, check for the right IR instead.");
  StringRef directive = "WRONG";
  for (StringRef line : llvm::split(wrongIR.rtrim(), '\n')) {
    if (!line.trim().empty())
      text += formatv("// {0}{{LITERAL}: {1}\n", directive, line);
    directive = line.trim().empty() ? "WRONG" : "WRONG-NEXT";
  }
  return text + "\n" + steps.program;
}

std::string writeRegressionTest(const Finding &finding, const StockSteps &steps,
                                const StockResult &stock) {
  if (!isWrongCode(finding.verdict))
    return testPassSurvives(finding, steps);
  if (steps.runs(finding.verdict) && finding.evidence == Evidence::Jit)
    return testResults(finding, steps);
  return testIRChanges(finding, steps,
                       stock.after.empty() ? finding.after : stock.after);
}

} // namespace passfuzz
