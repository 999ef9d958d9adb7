//===- BugReport.cpp - report.md: a finding, ready for the tracker --------===//

#include "triage/report/BugReport.h"

#include "oracle/UserLowering.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "triage/report/Sentences.h"
#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral report = R"md(# {{{title}}}

{{{summary}}}
{{#upstream}}

This has been reported: {{{.}}}
{{/upstream}}

## Program (`repro.mlir`)

{{{program}}}

## Command

{{{command}}}
{{#after}}

## IR after `{{{pass}}}`

{{{.}}}
{{/after}}
{{#values}}

## Values

{{{.}}}
{{/values}}
{{#errors}}

## Standard error

{{{.}}}
{{/errors}}
{{#stack}}

## Stack

{{{.}}}
{{/stack}}

## Notes

{{#notes}}
- {{{.}}}
{{/notes}}
{{#generic}}

<details><summary>The program in the generic form</summary>

{{{.}}}

</details>
{{/generic}}
{{#runs}}

<details><summary>Commands that run it, and fail while it is wrong</summary>

{{{.}}}

</details>
{{/runs}}
)md";
// clang-format on

/// `text` as a code block that nothing in it can close; false if it is empty.
static llvm::json::Value fenced(StringRef text, StringRef language = "") {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return text.trim().empty()
             ? llvm::json::Value(false)
             : jsonText((fence + language + "\n" + text.rtrim() + "\n" + fence)
                            .str());
}

/// `text` as part of a line in which nothing is markup; false if it is empty.
static llvm::json::Value plain(const std::string &text) {
  return text.empty() ? llvm::json::Value(false)
                      : jsonText(absl::StrReplaceAll(text, {{"\\", "\\\\"},
                                                            {"<", "\\<"},
                                                            {"`", "\\`"},
                                                            {"*", "\\*"},
                                                            {"](", "]\\("},
                                                            {"\n", " "}}));
}

//===----------------------------------------------------------------------===//
// Sentences
//===----------------------------------------------------------------------===//

static std::string summarize(const Finding &finding, const Diagnosis &saved) {
  const Culprit &culprit = saved.blame.culprit;
  std::string text =
      isWrongCode(saved.judgement.verdict)
          ? "After " + finding.pass + ", " + saved.judgement.effect
          : saved.judgement.reason;
  if (culprit.isRewrite())
    text += "; the cause is " + culprit.describe();
  if (!finding.source.empty())
    text += ", in " + finding.source;
  return text + ".";
}

/// Why no run of stock tools shows the fault.
static std::string whyHidden(const Judgement &judgement, bool runs) {
  if (!isWrongCode(judgement.verdict))
    return "Stock mlir-opt does not fail on it every time. The pass may use "
           "freed memory, which an AddressSanitizer build would show.";
  StringRef why =
      breaksInterface(judgement.symptom) ? "it shows in the IR and in no result"
      : judgement.symptom == Symptom::Leak ? "a leak changes no result"
      : !runs && judgement.vscale
          ? "it needs a CPU with scalable vectors of that length"
      : !runs ? "stock tools cannot take the program to a run"
      : judgement.becameUndefined()
          ? "undefined behaviour need not change a result, and under "
            "mlir-runner it happens not to"
          : "the values that the program returns under mlir-runner are right";
  return formatv("Only passfuzz's {0} shows this, since {1}. The command "
                 "prints the wrong IR.",
                 judgement.evidence == Evidence::Reference
                     ? "reference interpreter"
                     : "reference interpreter or its own JIT",
                 why);
}

static std::string listValues(const Judgement &judgement) {
  std::string text;
  if (!isWrongCode(judgement.verdict) || breaksInterface(judgement.symptom))
    return text;
  auto add = [&](StringRef label, ArrayRef<Tensor> values) {
    if (!values.empty())
      text += formatv("{0,-7} {1}\n", label,
                      llvm::join(llvm::map_range(values, printTensor), "  "));
  };
  if (judgement.vscale)
    text += formatv("vscale: {0}\n", *judgement.vscale);
  add("input:", judgement.input);
  if (const auto &right =
          judgement.reference ? judgement.reference : judgement.without)
    add("right:", *right);
  const auto &wrong =
      judgement.verdict == Verdict::Lowering && !loweringsDiffer(judgement)
          ? judgement.without
          : judgement.with;
  if (wrong && judgement.symptom == Symptom::WrongValue)
    add("wrong:", *wrong);
  else
    text += "wrong:  " + judgement.effect;
  return text;
}

static llvm::json::Array listNotes(const Finding &finding,
                                   const Judgement &judgement, bool runs) {
  llvm::json::Array notes;
  for (const std::string &tag : finding.tags)
    notes.push_back(plain("May be disputed: " + tag + "."));
  if (finding.evidence != Evidence::Jit)
    notes.push_back(plain(whyHidden(judgement, runs)));
  if (finding.flaky)
    notes.push_back("It does not repeat on every run.");
  if (!finding.otherPasses.empty())
    notes.push_back(
        plain("The fault is in shared code, and was also met through " +
              llvm::join(finding.otherPasses, ", ") + "."));
  if (!finding.shipped.empty())
    notes.push_back(plain("It is not new: passfuzz comes with it, as " +
                          finding.shipped + "."));
  notes.push_back(plain(formatv(
      "MLIR {0}. A fuzzer, passfuzz, found this and reduced it.{1}",
      finding.mlirVersion,
      judgement.definedInputs > 0 ? " Its reference interpreter finds no "
                                    "undefined behaviour in the program."
                                  : "")));
  return notes;
}

//===----------------------------------------------------------------------===//
// Commands
//===----------------------------------------------------------------------===//

static std::string hereDocument(StringRef file, StringRef text) {
  return formatv("cat >{0} <<'EOF'\n{1}\nEOF\n", file, text.rtrim());
}

/// Commands that run the program, and end in a failure while it is wrong.
static std::string runCommands(Verdict verdict, const StockSteps &steps,
                               const StockResult &stock) {
  ArrayRef<Row> rows = steps.driver.rows;
  std::string text = "PATH=$PATH:" + shellQuote(stockToolFolder()) +
                     "\nlib=${MLIR_LIB:-" + shellQuote(stockLibraryFolder()) +
                     "}\n\n# A driver that prints each element of @main's "
                     "results, with its bit pattern.\n" +
                     hereDocument(steps.driverFile(), steps.driver.text);
  if (steps.translation)
    text += hereDocument("head.h", steps.translation->head);
  for (const auto &[file, schedule] : steps.schedules)
    text += hereDocument(file, schedule);
  text += "run() {\n  " + steps.runCommand(" |\n  ",
                                           "\"$lib/libmlir_c_runner_utils.so,"
                                           "$lib/libmlir_runner_utils.so\"");
  if (!rows.empty())
    text += formatv(" |\n  sed -e '1,/^{0}$/d' | paste - -", driverMarker);
  text += "\n}\n\n";

  bool isMiscompile = verdict == Verdict::Miscompile;
  if (isMiscompile && steps.lowerWithout)
    text += "echo 'Without the pass:'\n" +
            steps.lowerCommand("repro.mlir", /*withPasses=*/false) + " | run\n";
  if (isMiscompile)
    text += "echo 'With the pass:'\n";
  text += steps.lowerCommand("repro.mlir", isMiscompile) +
          " | run | tee output.txt\n\n";
  if (rows.empty())
    return text + "# This fails unless the program reaches its end.\ngrep -q " +
           driverMarker.str() + " output.txt\n";
  size_t row = stock.wrongRow.value_or(rows.size() - 1);
  bool isNaN = rows[row].right == "nan";
  return formatv(
      "{0}echo {1}\nsed -n {2}p output.txt | cut -f {3} | grep -Eqx -e {4}\n",
      text, shellQuote(rows[row].name + " should be " + rows[row].right),
      row + 1, isNaN ? 1 : 2,
      shellQuote(isNaN ? "-?nan" : allowedBitsRegex(rows[row])));
}

static std::string commandOf(const Diagnosis &saved, const StockSteps &steps,
                             bool isUnprintable) {
  Verdict verdict = saved.judgement.verdict;
  if (!steps.toolCommand.empty())
    return steps.toolCommand;
  if (isWrongCode(verdict))
    return steps.pipeline.empty() && steps.lowerWithout
               ? steps.lowerCommand("repro.mlir", /*withPasses=*/false)
               : steps.transformCommand("repro.mlir", /*withPasses=*/true);
  // Each may come of freed memory, and each kills the tool.
  if (verdict == Verdict::Crash || isUnprintable ||
      saved.blame.rule.kind == Culprit::DanglingUse)
    return steps.failingCommand("repro.mlir", "env " + heapSettings);
  if (verdict == Verdict::Hang)
    return "(ulimit -t 10; ulimit -v 6000000\n" +
           steps.transformCommand("repro.mlir", /*withPasses=*/true,
                                  "--mlir-disable-threading") +
           ")";
  return steps.transformCommand("repro.mlir", /*withPasses=*/true);
}

/// Whether the program and the command tell `replay` all that the file does.
static bool needsNoResources(const JudgedCase &saved, const StockSteps &steps) {
  const Setup &setup = saved.text.setup;
  Verdict verdict = saved.diagnosis.judgement.verdict;
  return steps.stage.empty() && !setup.pipeline.empty() &&
         setup.jitOptLevel == 0 && steps.toolCommand.empty() &&
         verdict != Verdict::Hang &&
         (!isWrongCode(verdict) || saved.diagnosis.judgement.input.empty());
}

static std::string printGeneric(StringRef program, MLIRContext &context) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (OwningModule module = parseModule(program, context).value_or(nullptr))
    module->print(stream, OpPrintingFlags().printGenericOpForm());
  return text;
}

std::string writeBugReport(const FindingFiles &files, const JudgedCase &saved,
                           const Judgement &shown, const StockSteps &steps,
                           const StockResult &stock, MLIRContext &context) {
  const Finding &finding = files.finding;
  const Diagnosis &diagnosis = saved.diagnosis;
  bool runs = steps.runs(finding.verdict);
  bool isUnprintable =
      finding.verdict == Verdict::InvalidIR && finding.after.empty();
  return render(
      report,
      llvm::json::Object{
          {"title", plain(titlePrefix.str() + finding.title)},
          {"summary", plain(summarize(finding, diagnosis))},
          {"upstream", plain(finding.upstream)},
          {"program",
           fenced(needsNoResources(saved, steps) ? steps.program : files.repro,
                  "mlir")},
          {"command", fenced(commandOf(diagnosis, steps, isUnprintable), "sh")},
          {"pass", jsonText(finding.pass)},
          {"after",
           isUnprintable
               ? plain("The IR is so broken that mlir-opt cannot print it.")
               : fenced(finding.after, "mlir")},
          {"values", fenced(listValues(shown))},
          {"errors",
           fenced(StringRef(diagnosis.judgement.errors).take_front(4096))},
          {"stack", fenced(llvm::join(diagnosis.frames, "\n"))},
          {"notes", listNotes(finding, diagnosis.judgement, runs)},
          {"generic", fenced(printGeneric(steps.program, context), "mlir")},
          {"runs", fenced(runs && finding.evidence == Evidence::Jit
                              ? runCommands(finding.verdict, steps, stock)
                              : steps.toolRuns,
                          "sh")}});
}

} // namespace passfuzz
