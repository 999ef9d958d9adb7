//===- BugReport.cpp - report.md: a finding, ready for the tracker --------===//

#include "triage/report/BugReport.h"

#include "oracle/verdict/Compare.h"
#include "support/Files.h"
#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral report = R"md(# [mlir] {{{title}}}

{{{summary}}}
{{#alsoIn}}
The fault is in shared code, and was met through {{{.}}}.
{{/alsoIn}}
{{#hidden}}

{{{.}}}
{{/hidden}}
{{#tags}}

> May be disputed: {{{.}}}
{{/tags}}

MLIR {{version}}. A fuzzer, passfuzz, found this and reduced it.
{{#defined}}
Its reference interpreter finds no undefined behaviour in the program.
{{/defined}}
{{#flaky}}
It does not repeat on every run.
{{/flaky}}

## Program (`repro.mlir`)

{{{program}}}

## Commands

{{{commands}}}
{{#outputs}}

## Outputs

{{{.}}}
{{/outputs}}
{{#after}}

## IR after `{{{pass}}}`

{{{.}}}
{{/after}}
{{#errors}}

## Standard error

{{{.}}}
{{/errors}}
{{#stack}}

## Stack

{{{.}}}
{{/stack}}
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

/// The first line of `text`, cut at a word if it is long.
static std::string shorten(StringRef text) {
  constexpr size_t most = 110;
  StringRef line = text.split('\n').first;
  return line.size() <= most
             ? line.str()
             : (line.take_front(most).rsplit(' ').first + " ...").str();
}

/// "dialect.loop, dialect.add with iter_args".
static std::string describeProgram(ModuleOp program, const Traits &traits) {
  constexpr size_t mostOps = 4;
  llvm::SetVector<StringRef> ops, all;
  program.walk<WalkOrder::PreOrder>([&](Operation *op) {
    all.insert(op->getName().getStringRef());
    if (!op->hasTrait<OpTrait::ConstantLike>() &&
        !op->hasTrait<OpTrait::ReturnLike>() &&
        !isa<ModuleOp, CallableOpInterface>(op))
      ops.insert(op->getName().getStringRef());
  });
  std::string text = llvm::join(ops.getArrayRef().take_front(mostOps), ", ");
  if (ops.size() > mostOps)
    text += formatv(" and {0} more", ops.size() - mostOps);
  auto features = llvm::filter_to_vector(
      traits, [&](StringRef trait) { return !all.contains(trait); });
  return (text.empty() ? "a function of constants" : text) +
         (features.empty() ? "" : " (" + llvm::join(features, ", ") + ")");
}

std::string titleOf(const Diagnosis &diagnosis, ModuleOp program,
                    const Traits &traits) {
  const Judgement &judgement = diagnosis.judgement;
  const Culprit &culprit = diagnosis.blame.culprit;
  std::string who = diagnosis.blame.pass,
              what = describeProgram(program, traits);
  if (culprit.isRewrite())
    who += ": " + culprit.describe();
  switch (judgement.verdict) {
  case Verdict::Crash:
    return formatv(
        "{0} crashes{1} on {2}", who,
        culprit.kind == Culprit::Function ? " in " + culprit.name : "", what);
  case Verdict::Hang:
    return formatv("{0} runs out of time or memory on {1}", who, what);
  case Verdict::InvalidIR:
    return formatv("{0} leaves invalid IR: {1}", who,
                   diagnosis.blame.rule.kind == Culprit::DanglingUse
                       ? diagnosis.blame.rule.describe() + ", in " + what
                       : shorten(judgement.complaint));
  default:
    return formatv("{0} miscompiles {1}: {2}", who, what,
                   shorten(judgement.effect));
  }
}

std::string reasonOf(const Diagnosis &diagnosis) {
  return diagnosis.judgement.verdict == Verdict::Lowering
             ? "after " + diagnosis.blame.pass + ", " +
                   diagnosis.judgement.effect
             : diagnosis.judgement.reason;
}

static std::string summarize(const Finding &finding, const Diagnosis &saved) {
  const Culprit &culprit = saved.blame.culprit;
  std::string cause =
      culprit.isRewrite() ? "; the cause is " + culprit.describe() : "";
  if (!isWrongCode(saved.judgement.verdict))
    return saved.judgement.reason + cause + ".";
  return "After " + finding.pass + ", " + saved.judgement.effect + cause + ".";
}

/// Why no run of stock tools shows the fault.
static std::string whyHidden(const Judgement &judgement, bool runs) {
  if (!isWrongCode(judgement.verdict))
    return "Stock mlir-opt does not fail on it every time. The pass may use "
           "freed memory, which an AddressSanitizer build would show.";
  StringRef why =
      judgement.symptom == Symptom::Leak ? "a leak changes no result"
      : !runs && judgement.vscale
          ? "it needs a CPU with scalable vectors of that length"
      : !runs ? "stock tools cannot take the program to a run"
      : judgement.becameUndefined()
          ? "undefined behaviour need not change a result, and under "
            "mlir-runner it happens not to"
          : "the values that the program returns under mlir-runner are right";
  return formatv("Only passfuzz's {0} shows this, since {1}. The commands "
                 "print the wrong IR.",
                 judgement.evidence == Evidence::Reference
                     ? "reference interpreter"
                     : "reference interpreter or its own JIT",
                 why);
}

static std::string listOutputs(const Judgement &judgement) {
  std::string text;
  if (!isWrongCode(judgement.verdict))
    return text;
  auto add = [&](StringRef label,
                 const std::optional<std::vector<Tensor>> &results) {
    if (results && !results->empty())
      text += formatv("{0,-17} {1}\n", label,
                      llvm::join(llvm::map_range(*results, printTensor), "  "));
  };
  if (judgement.vscale)
    text += formatv("{0,-17} {1}\n", "vscale:", *judgement.vscale);
  if (!judgement.input.empty())
    add("input:", judgement.input);
  add("right:", judgement.reference);
  if (judgement.verdict == Verdict::Lowering) {
    add("compiled:", judgement.without);
    return text + judgement.effect;
  }
  add("without the pass:", judgement.without);
  add("with the pass:", judgement.with);
  return text + judgement.reason;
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
  std::string text = "lib=${MLIR_LIB:-" + shellQuote(stockLibraryFolder()) +
                     "}\n\n# A driver that prints each element of @main's "
                     "results, with its bit pattern.\n" +
                     hereDocument("show.mlir", steps.driver.text);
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

static std::string listCommands(const Finding &finding, const StockSteps &steps,
                                const StockResult &stock, bool runs) {
  std::string text = "PATH=$PATH:" + shellQuote(stockToolFolder()) + "\n";
  if (runs && finding.evidence == Evidence::Jit)
    return text + runCommands(finding.verdict, steps, stock);
  if (isWrongCode(finding.verdict))
    return text + steps.transformCommand("repro.mlir", /*withPasses=*/true);
  std::string command =
      steps.transformCommand("repro.mlir", /*withPasses=*/true, oneThread);
  // In a subshell, so that the reader's own keeps its settings.
  return formatv("{0}({1}\n{2})", text,
                 finding.verdict == Verdict::Hang
                     ? "ulimit -t 10; ulimit -v 6000000"
                     : "export " + heapSettings.str(),
                 command);
}

std::string writeBugReport(const Finding &finding, const Diagnosis &saved,
                           const StockSteps &steps, const StockResult &stock) {
  const Judgement &judgement = saved.judgement;
  bool runs = isWrongCode(finding.verdict) &&
              (finding.verdict == Verdict::Miscompile ? steps.lowerWith
                                                      : steps.lowerWithout);
  return render(
      report,
      llvm::json::Object{
          {"title", plain(finding.title)},
          {"summary", plain(summarize(finding, saved))},
          {"alsoIn", plain(llvm::join(finding.otherPasses, ", "))},
          {"hidden", plain(finding.evidence == Evidence::Jit
                               ? ""
                               : whyHidden(judgement, runs))},
          {"version", jsonText(finding.mlirVersion)},
          {"pass", jsonText(finding.pass)},
          {"defined", judgement.definedInputs > 0},
          {"flaky", finding.flaky},
          {"tags", llvm::json::Array(llvm::map_range(finding.tags, plain))},
          {"program", fenced(steps.program, "mlir")},
          {"commands", fenced(!steps.toolCommands.empty()
                                  ? steps.toolCommands
                                  : listCommands(finding, steps, stock, runs),
                              "sh")},
          {"outputs", fenced(listOutputs(judgement))},
          {"after",
           finding.verdict == Verdict::InvalidIR && finding.after.empty()
               ? plain("The IR is so broken that mlir-opt cannot print it.")
               : fenced(finding.after, "mlir")},
          {"errors", fenced(StringRef(judgement.errors).take_front(4096))},
          {"stack", fenced(llvm::join(saved.frames, "\n"))}});
}

} // namespace passfuzz
