//===- BugReport.cpp - report.md: a finding, ready for the tracker --------===//

#include "triage/BugReport.h"

#include "oracle/Compare.h"
#include "support/Files.h"
#include "triage/Template.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral report = R"md(# [mlir] {{{title}}}

MLIR {{version}}. A fuzzer, passfuzz, found this and reduced it.
{{#defined}}
Its reference interpreter finds no undefined behaviour in the program.
{{/defined}}
{{#flaky}}
It does not repeat on every run.
{{/flaky}}

{{{reason}}}
{{#tags}}

> May be disputed: {{{.}}}
{{/tags}}

## Program (`repro.mlir`)

{{{program}}}

## Commands

{{{commands}}}
{{#driver}}

<details><summary><code>show.mlir</code> prints a marker, and then each element that <code>@main</code> returns with its bit pattern</summary>

{{{.}}}

</details>
{{/driver}}
{{#outputs}}

## Outputs

{{{.}}}
{{/outputs}}
{{#hidden}}

The JIT at -O0 hides this fault. It shows in the IR below.
{{/hidden}}
{{#after}}

## IR after `{{{pass}}}`

{{{.}}}
{{/after}}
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
  return text.empty()
             ? llvm::json::Value(false)
             : jsonText((fence + language + "\n" + text.rtrim() + "\n" + fence)
                            .str());
}

std::string titleOf(const Finding &finding, const Judgement &judgement) {
  std::string program = llvm::join(finding.traits, ", ");
  switch (finding.verdict) {
  case Verdict::Crash:
    return formatv("{0} crashes {1}", finding.pass,
                   finding.culprit.empty() || judgement.stack.empty()
                       ? "on " + program
                       : "in " + finding.culprit);
  case Verdict::Hang:
    return formatv("{0} runs out of time or memory on {1}", finding.pass,
                   program);
  case Verdict::InvalidIR:
    return formatv("{0} leaves invalid IR: {1}", finding.pass, finding.culprit);
  default:
    break;
  }
  StringRef effect =
      judgement.evidence == Evidence::Reference && judgement.becameUndefined()
          ? "introduces undefined behaviour into"
          : "miscompiles";
  return formatv("{0}{1} {2} {3}", finding.pass,
                 finding.culprit.empty() ? "" : ": " + finding.culprit, effect,
                 program);
}

static std::string listOutputs(const Judgement &judgement) {
  std::string text;
  if (!isWrongCode(judgement.verdict))
    return text;
  for (auto [label, results] : {std::pair{"right", &judgement.reference},
                                {"without the pass", &judgement.without},
                                {"with the pass", &judgement.with}})
    text += formatv(
        "{0,-17} {1}\n", label + std::string(":"),
        *results ? llvm::join(llvm::map_range(**results, printTensor), "  ")
                 : "(no result)");
  return text;
}

std::string writeBugReport(const Finding &finding, const JudgedCase &judged,
                           const Script &script) {
  const Judgement &judgement = judged.diagnosis.judgement;
  return render(
      report,
      llvm::json::Object{
          {"title",
           jsonText(absl::StrReplaceAll(finding.title, {{"<", "\\<"}}))},
          {"version", jsonText(finding.mlirVersion)},
          {"pass", jsonText(finding.pass)},
          {"defined", judgement.definedInputs > 0},
          {"flaky", finding.flaky},
          {"reason", fenced(judgement.reason)},
          {"tags", llvm::json::Array(finding.tags)},
          {"program", fenced(judged.text.program, "mlir")},
          {"commands", fenced(script.commands, "sh")},
          {"driver", fenced(script.driver, "mlir")},
          {"outputs", fenced(listOutputs(judgement))},
          {"hidden", isWrongCode(finding.verdict) &&
                         judgement.evidence == Evidence::Reference},
          {"after", fenced(finding.after, "mlir")},
          {"stack", fenced(llvm::join(judged.diagnosis.frames, "\n"))}});
}

} // namespace passfuzz
