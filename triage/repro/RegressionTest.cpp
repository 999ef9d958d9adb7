//===- RegressionTest.cpp - A finding as a lit test -----------------------===//

#include "triage/repro/Reproducers.h"
#include "triage/repro/Template.h"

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
                                    const Commands &commands) {
  std::string command = commands.transformUnder(
      finding.verdict == Verdict::Hang ? std::string("timeout 10")
                                       : "env " + heapSettings.str());
  return runLine(command + " |\n  FileCheck " + thisFile) +
         endOfCommands(finding) + "// CHECK-LABEL: module\n" +
         commands.steps.program;
}

static std::string testResults(const Finding &finding,
                               const StockSteps &steps) {
  Commands commands(steps);
  commands.lib = shellQuote(stockLibraryFolder());
  commands.runnerLibraries = runnerLibraries;
  std::string text =
      "// RUN: rm -rf %t && split-file %s %t && cd %t\n" +
      runLine(commands.lower(*steps.faulty()) + " |\n  " +
              commands.linkAndExecute() + " |\n  FileCheck " + thisFile +
              " --match-full-lines") +
      endOfCommands(finding) +
      comment("After a marker come each element's value and its bit pattern.") +
      "// CHECK: " + driverMarker.str() + "\n";
  for (const Row &row : steps.rows) {
    text += comment(row.name + " is " + row.right);
    bool isNaN = row.right == "nan";
    std::string bits = allowedBitsRegex(isNaN ? Row() : row);
    if (StringRef(bits).find_first_of("[|") != StringRef::npos)
      bits = "{{(" + bits + ")}}";
    text += std::string("// CHECK-NEXT: ") + (isNaN ? "{{-?nan}}" : "{{.+}}") +
            "\n// CHECK-NEXT: " + bits + "\n";
  }
  text += "\n//--- repro.mlir\n" + steps.program;
  for (const auto &[file, contents] : steps.files)
    text += formatv("\n//--- {0}\n{1}", file, contents);
  return text;
}

static std::string testIRChanges(const Finding &finding,
                                 const Commands &commands, StringRef wrongIR) {
  std::string text =
      runLine(commands.transform() + " |\n  not FileCheck " + thisFile +
              " --check-prefix=WRONG") +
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
  return text + "\n" + commands.steps.program;
}

std::string writeRegressionTest(const FindingFiles &files,
                                const StockSteps &steps,
                                const StockResult &stock) {
  const Finding &finding = files.finding;
  Commands commands(steps);
  commands.file = thisFile;
  if (steps.isForeign)
    return runLine(commands.replay()) + "\n" + files.repro;
  if (!isWrongCode(finding.verdict))
    return testPassSurvives(finding, commands);
  if (steps.faulty() && finding.evidence == Evidence::Jit)
    return testResults(finding, steps);
  return testIRChanges(finding, commands,
                       stock.after.empty() ? finding.after : stock.after);
}

} // namespace passfuzz
