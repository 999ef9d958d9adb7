//===- ClaimFindings.cpp - The findings of analyses -----------------------===//

#include "triage/claims/ClaimFindings.h"

#include "oracle/ModelPlugin.h"
#include "oracle/claims/ClaimCheck.h"
#include "support/AnalysisCall.h"
#include "support/Files.h"
#include "support/Process.h"
#include "triage/report/BugReport.h"
#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral script = R"sh(#!/bin/sh
# Exits 1 while the fault shows, 0 when it does not, and 2 when it could not
# run. Set MLIR_BIN and MLIR_LIB to try another build of MLIR.
bin={{{bin}}}
tool=${MLIR_OPT:-${MLIR_BIN:-$bin}/mlir-opt}
tmp=$(mktemp -d) || exit 2
trap 'rm -rf "$tmp"' EXIT
status=0
{{#claim}}

# MLIR's own pass prints the claim.
printf '%s' {{{program}}} >"$tmp/claim.mlir" || exit 2
if ! "$tool" "$tmp/claim.mlir" {{{flags}}} >"$tmp/output" 2>&1; then
  cat "$tmp/output" >&2
  status=2
elif {{{test}}} "$tmp/output"; then
  printf '%s\n' {{{reason}}}
  status=1
else
  echo 'The claim is no longer made.'
fi
{{/claim}}
{{#believer}}

# A pass believes it.
printf '%s' {{{program}}} >"$tmp/repro.mlir" || exit 2
printf '%s' {{{script}}} >"$tmp/repro.sh" || exit 2
printf '\n%s\n' {{{title}}}
bash "$tmp/repro.sh"
case $? in
  0) ;;
  1) status=1 ;;
  *) [ $status -eq 1 ] || status=2 ;;
esac
{{/believer}}
exit $status
)sh";

constexpr StringLiteral regressionTest = R"(// RUN: rm -rf %t && split-file %s %t
// RUN: mlir-opt %t/claim.mlir {0} > %t/output 2>&1
// RUN: {1}grep -E -e {2} %t/output
// END.

//--- claim.mlir
{3})";
// clang-format on

static std::string flagsOf(const Demonstration &shown,
                           const Toolchain &toolchain) {
  std::vector<std::string> flags = toolchain.pluginFlags;
  flags.push_back("--mlir-print-op-on-diagnostic=false");
  flags.push_back("--pass-pipeline=builtin.module(" + shown.passes + ")");
  return llvm::join(llvm::map_range(flags, shellQuote), " ");
}

static std::string testOf(const Demonstration &shown) {
  return formatv("{0}grep -E -e {1}", shown.isNegated ? "! " : "",
                 shellQuote(shown.pattern));
}

static std::string writeClaimScript(const std::optional<Demonstration> &shown,
                                    const std::optional<FindingFiles> &believer,
                                    StringRef reason,
                                    const Toolchain &toolchain) {
  auto quote = [](StringRef text) { return jsonText(shellQuote(text)); };
  llvm::json::Object data{{"bin", quote(stockToolFolder())}};
  if (shown)
    data["claim"] =
        llvm::json::Object{{"program", quote(shown->program)},
                           {"flags", jsonText(flagsOf(*shown, toolchain))},
                           {"test", jsonText(testOf(*shown))},
                           {"reason", quote(reason)}};
  if (believer)
    data["believer"] =
        llvm::json::Object{{"program", quote(believer->repro)},
                           {"script", quote(believer->script)},
                           {"title", quote(believer->finding.title)}};
  return render(script, std::move(data));
}

/// `program`, on which the analysis of `reduced` fails, under the first of its
/// believers that goes wrong; if there is one, whose fault stock tools show.
static std::optional<FindingFiles>
findBeliever(SandboxedOracle &sandbox, const JudgedCase &reduced,
             const std::string &program,
             function_ref<FindingFiles(const JudgedCase &)> filesOf) {
  Oracle &oracle = sandbox.oracle();
  const Judgement &judgement = reduced.diagnosis.judgement;
  CaseText text = reduced.text;
  text.program = program;
  text.options = {.rounds = 4, .looksPastLowering = true};
  if (judgement.verdict == Verdict::Unsound) {
    text.setup.stage = Stage::Source;
    if (judgement.input.empty())
      text.input.reset();
  }

  std::optional<FindingFiles> hidden;
  for (StringRef believer :
       (*findAnalysis(oracle.toolchain.registry,
                      analysisOf(reduced.text.setup.pipeline)))
           ->believers) {
    absl::StatusOr<Pipeline> passes = parsePipeline(believer);
    if (passes.ok())
      passes = oracle.toolchain.resolve(*passes, oracle.context());
    if (!passes.ok())
      continue;
    JudgedCase tried{text};
    tried.text.setup.pipeline = *passes;
    tried.diagnosis = sandbox.diagnose(tried.text);
    const Judgement &found = tried.diagnosis.judgement;
    if (tried.diagnosis.blame.pass != passes->back().name ||
        (judgement.verdict == Verdict::Unsound
             ? !isWrongCode(found.verdict)
             : found.verdict != judgement.verdict))
      continue;
    if (isWrongCode(found.verdict) && text.setup.lowerings.empty())
      tried.text.input = found.input;
    FindingFiles files = filesOf(tried);
    if (files.finding.evidence == Evidence::Jit)
      return files;
    if (!hidden)
      hidden = std::move(files);
  }
  return hidden;
}

static llvm::json::Object viewSections(
    const FindingFiles &files, const std::optional<Demonstration> &shown,
    const std::optional<FindingFiles> &believer, const Toolchain &toolchain) {
  llvm::json::Object data{{"program", fenced(files.repro, "mlir")}};
  if (files.finding.evidence == Evidence::Jit)
    data["runs"] = fenced("(\n" + files.script + ")", "sh");
  if (shown)
    data["claim"] = llvm::json::Object{
        {"program", fenced(shown->program, "mlir")},
        {"command",
         fenced(formatv("mlir-opt claim.mlir {0} >output 2>&1\n{1} output",
                        flagsOf(*shown, toolchain), testOf(*shown))
                    .str(),
                "sh")}};
  if (believer)
    data["believer"] =
        llvm::json::Object{{"summary", plain(believer->finding.title + ": " +
                                             believer->finding.reason + ".")},
                           {"program", fenced(believer->repro, "mlir")}};
  return data;
}

void writeClaimFiles(SandboxedOracle &sandbox, const JudgedCase &reduced,
                     const JudgedCase &saved, FindingFiles &files,
                     function_ref<FindingFiles(const JudgedCase &)> filesOf) {
  Oracle &oracle = sandbox.oracle();
  const Toolchain &toolchain = oracle.toolchain;
  Finding &finding = files.finding;
  const CaseText &text = reduced.text;
  Exhibits exhibits{.exposed = text.program};
  if (finding.verdict == Verdict::Unsound && !finding.flaky)
    exhibits = exhibitFalseClaim(oracle,
                                 {loadModule(text, oracle.context()).value(),
                                  text.entry, text.setup, text.input},
                                 text.options)
                   .value_or(exhibits);

  std::optional<Demonstration> &shown = exhibits.demonstration;
  if (shown && runCommand({"sh"}, writeClaimScript(shown, {}, "", toolchain),
                          absl::Seconds(30))
                       .status != 1)
    shown.reset();
  std::optional<FindingFiles> believer =
      findBeliever(sandbox, reduced, exhibits.exposed, filesOf);
  bool runs = believer && believer->finding.evidence == Evidence::Jit;

  finding.evidence = shown || runs ? Evidence::Jit : Evidence::Reference;
  if (finding.evidence == Evidence::Jit) {
    files.script = writeClaimScript(shown, runs ? believer : std::nullopt,
                                    finding.reason, toolchain);
    auto forLit = [](const std::string &words) {
      return absl::StrReplaceAll(words, {{"%", "%%"}});
    };
    files.regression =
        shown
            ? formatv(regressionTest.data(), forLit(flagsOf(*shown, toolchain)),
                      shown->isNegated ? "" : "not ",
                      forLit(shellQuote(shown->pattern)), shown->program)
            : believer->regression;
  } else {
    StockSteps steps = planStockSteps(saved, oracle, /*runs=*/false);
    steps.isForeign = steps.needsReplay = true;
    for (const auto &plugin : toolchain.registry.all<LoadedModelPlugin>())
      steps.pluginFlags.push_back("--load-model-plugin=" + plugin.path);
    files.script = writeScript(steps, saved.diagnosis.judgement);
    files.regression = writeRegressionTest(files, steps, {});
  }

  // The input of a baked program is in its @main.
  Judgement values = saved.diagnosis.judgement;
  if (saved.text.input)
    values.input = reduced.diagnosis.judgement.input;
  files.report = renderReport(finding, saved.diagnosis, values,
                              "No stock tool shows this: passfuzz replay does.",
                              viewSections(files, shown, believer, toolchain));
}

std::vector<Diagnosis> findFalseClaims(SandboxedOracle &sandbox,
                                       const JudgedCase &reduced) {
  const Toolchain &toolchain = sandbox.oracle().toolchain;
  const Blame &blame = reduced.diagnosis.blame;
  CaseText text = reduced.text;
  if (text.setup.lowerings.empty() && !blame.before.empty()) {
    text.program = blame.before;
    text.setup.stage = Stage::Source;
  }
  std::vector<Diagnosis> claims;
  for (const Analysis &analysis : toolchain.registry.all<Analysis>()) {
    text.setup.pipeline = {callOfAnalysis(analysis.name)};
    // Nothing says which analyses a user's own pass asks.
    bool believes = !findPass(toolchain.registry, blame.pass) ||
                    llvm::any_of(analysis.believers, [&](StringRef believer) {
                      return believer.split('{').first == blame.pass;
                    });
    if (!believes || !toolchain.hasPass(text.setup.pipeline.back().name))
      continue;
    if (Diagnosis found = sandbox.diagnose(text);
        found.judgement.verdict == Verdict::Unsound)
      claims.push_back(std::move(found));
  }
  return claims;
}

} // namespace passfuzz
