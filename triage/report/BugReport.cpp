//===- BugReport.cpp - report.md: a finding, ready for the tracker --------===//

#include "triage/report/BugReport.h"

#include "oracle/UserLowering.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/semantics/Aliasing.h"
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
{{#command}}

## Command

{{{.}}}
{{/command}}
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
{{#claim}}

## MLIR's own pass shows the claim (`claim.mlir`)

{{{program}}}

{{{command}}}
{{/claim}}
{{#believer}}

## A pass that believes it

{{{summary}}}

{{{program}}}
{{/believer}}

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

/// `text` as a code block; false if it is empty.
llvm::json::Value fenced(StringRef text, StringRef language) {
  return text.trim().empty() ? false : jsonText(codeBlock(text, language));
}

llvm::json::Value plain(const std::string &text) {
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
  const Refutation &claim = judgement.refutation;
  bool isClaim = judgement.verdict == Verdict::Unsound;
  if (isClaim)
    text = "claim:  " + claim.claim + "\n";
  else if (!isWrongCode(judgement.verdict) ||
           breaksInterface(judgement.symptom))
    return text;
  auto add = [&](StringRef label, ArrayRef<Tensor> values) {
    if (!values.empty())
      text += formatv("{0,-7} {1}\n", label,
                      llvm::join(llvm::map_range(values, printTensor), "  "));
  };
  if (judgement.vscale)
    text += formatv("vscale: {0}\n", *judgement.vscale);
  add("input:", judgement.input);
  if (judgement.input.environment.aliases)
    text += "        " + describeAliases(judgement.input) + "\n";
  if (isClaim)
    return text + "truth:  " + claim.truth;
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
                                   const Judgement &judgement,
                                   const std::string &hidden) {
  llvm::json::Array notes;
  for (const std::string &tag : finding.tags)
    notes.push_back(plain("May be disputed: " + tag + "."));
  if (finding.evidence != Evidence::Jit)
    notes.push_back(plain(hidden));
  if (!finding.restsOn.empty())
    notes.push_back(plain(formatv(
        "The cause is a false claim of an analysis, {0}: that {1}, though {2}.",
        llvm::join(finding.restsOn, " or "), judgement.refutation.claim,
        judgement.refutation.truth)));
  if (finding.flaky)
    notes.push_back("It does not repeat on every run.");
  if (finding.standing() == Standing::TestOnly)
    notes.push_back("Only a test pass has been seen to reach this code.");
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

std::string renderReport(const Finding &finding, const Diagnosis &saved,
                         const Judgement &shown, const std::string &hidden,
                         llvm::json::Object sections) {
  sections["title"] = plain(titlePrefix.str() + finding.title);
  sections["summary"] = plain(summarize(finding, saved));
  sections["upstream"] = plain(finding.upstream);
  sections["values"] = fenced(listValues(shown));
  sections["errors"] =
      fenced(StringRef(saved.judgement.errors).take_front(4096));
  sections["stack"] = fenced(llvm::join(saved.frames, "\n"));
  sections["notes"] = listNotes(finding, shown, hidden);
  return render(report, std::move(sections));
}

//===----------------------------------------------------------------------===//
// Commands
//===----------------------------------------------------------------------===//

/// Commands that run the program, and end in a failure while it is wrong.
static std::string runCommands(const StockSteps &steps,
                               const StockResult &stock) {
  ArrayRef<Row> rows = steps.rows;
  Commands commands(steps);
  std::string text = "PATH=$PATH:" + shellQuote(stockToolFolder()) +
                     "\nlib=${MLIR_LIB:-" + shellQuote(stockLibraryFolder()) +
                     "}\n\n# The driver prints each element of @main's "
                     "results, with its bit pattern.\n";
  for (const auto &[file, contents] : steps.files)
    text += formatv("cat >{0} <<'EOF'\n{1}\nEOF\n", file,
                    StringRef(contents).rtrim());
  text += "run() {\n  " + commands.linkAndExecute();
  if (!rows.empty())
    text += formatv(" |\n  sed -e '1,/^{0}$/d' | paste - -", driverMarker);
  text += "\n}\n\n";

  if (steps.faultIsWith && steps.without)
    text += "echo 'Without the pass:'\n" + commands.lower(*steps.without) +
            " | run\n";
  if (steps.faultIsWith)
    text += "echo 'With the pass:'\n";
  text += commands.lower(*steps.faulty()) + " | run | tee output.txt\n\n";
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
  Commands commands(steps);
  // The mlir-opt on the reader's PATH may well be the other version.
  if (steps.crossesInGenericForm)
    commands.bin = shellQuote(stockToolFolder()) + "/";
  if (steps.needsReplay)
    return commands.replay();
  if (isWrongCode(verdict))
    return steps.pipeline.empty() && steps.without
               ? commands.lower(*steps.without)
               : commands.transform();
  // Each may come of freed memory, and each kills the tool.
  if (verdict == Verdict::Crash || isUnprintable ||
      saved.blame.rule.kind == Culprit::DanglingUse)
    return commands.transformUnder("env " + heapSettings);
  if (verdict == Verdict::Hang)
    return "(ulimit -t 10; ulimit -v 6000000\n" + commands.transform() +
           " --mlir-disable-threading)";
  return commands.transform();
}

/// Whether the program and the command tell `replay` all that the file does.
static bool needsNoResources(const JudgedCase &saved, const StockSteps &steps) {
  const Setup &setup = saved.text.setup;
  Verdict verdict = saved.diagnosis.judgement.verdict;
  return steps.stage.empty() && !setup.pipeline.empty() &&
         setup.jitOptLevel == 0 && !steps.isForeign &&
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
  bool runs = steps.faulty().has_value();
  bool isUnprintable =
      finding.verdict == Verdict::InvalidIR && finding.after.empty();
  return renderReport(
      finding, diagnosis, shown, whyHidden(shown, runs),
      llvm::json::Object{
          {"program",
           fenced(needsNoResources(saved, steps) ? steps.program : files.repro,
                  "mlir")},
          {"command", fenced(commandOf(diagnosis, steps, isUnprintable), "sh")},
          {"pass", jsonText(finding.pass)},
          {"after",
           isUnprintable
               ? plain("The IR is so broken that mlir-opt cannot print it.")
               : fenced(finding.after, "mlir")},
          {"generic", fenced(printGeneric(steps.program, context), "mlir")},
          {"runs", fenced(runs && finding.evidence == Evidence::Jit
                              ? runCommands(steps, stock)
                              : "",
                          "sh")}});
}

} // namespace passfuzz
