//===- Script.cpp - repro.sh: showing a fault with stock tools ------------===//

#include "triage/repro/Script.h"

#include "support/Files.h"
#include "triage/repro/ScriptParts.h"
#include "triage/repro/Template.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral prologue = R"sh(stage={{{stage}}}
pipeline={{{pipeline}}}
opt() { "$bin/mlir-opt" {{{optPlugins}}}--pass-pipeline="$1" 2>>"$log"; }
pass() {
  timeout 10 "$tool" "${plugins[@]}" --mlir-disable-threading --pass-pipeline="$pipeline" "$@" 2>>"$log"
}
check_tool() {
  # An empty program holds no schedule, which is no fault of the tool.
  pass </dev/null >/dev/null || [ $? -gt 127 ] || grep -q 'nested named sequence' "$log" ||
    give_up "$tool cannot run $pipeline"
}
)sh";

constexpr StringLiteral failingPassBody = R"sh(
check_tool
: >"$log"
staged=$(opt "$stage" <"$program") || give_up "mlir-opt cannot read $program"
"$tool" "${plugins[@]}" <<<"$staged" >/dev/null 2>>"$log" || give_up "$tool cannot read $program"
ulimit -c 0
# This stops a pass that takes all memory, but a sanitizer cannot start under it.
(ulimit -v 6000000 && "$tool" --version; exit) >/dev/null 2>&1 && ulimit -v 6000000
# Freed memory is overwritten, so that a use of it shows every time.
export {{{heap}}}
pass <<<"$staged" >/dev/null
status=$?
head -n 30 "$log"
if grep -q -E 'Sanitizer|runtime error: ' "$log"; then echo "The pass dies."; exit 1; fi
case $status in
  0) echo "The pass succeeds."; exit 0 ;;
  1) # A decline fails with the verifier off too.
    pass --verify-each=false <<<"$staged" >/dev/null
    if [ $? -eq 1 ] && ! grep -q 'LLVM ERROR' "$log"; then echo "The pass declines."; exit 0; fi
    echo "The pass leaves IR that does not verify, or gives up the process." ;;
  124) echo "The pass does not end." ;;
  *) echo "The pass dies, with status $status." ;;
esac
exit 1
)sh";

constexpr StringLiteral wrongCodeBody = R"sh(lower_without={{{lowerWithout}}}
lower_with={{{lowerWith}}}
{{#schedules}}

# No pass lowers some of the ops, but this schedule does.
printf '%s' {{{text}}} >"$log.{{{file}}}" || exit 2
lower_without=${lower_without/={{{file}}}/="$log.{{{file}}}"}
lower_with=${lower_with/={{{file}}}/="$log.{{{file}}}"}
{{/schedules}}

# Prints each element that @main returns, and then its bit pattern. It joins the
# program after the lowering, so that no pass above sees it.
printf '%s' {{{driver}}} >"$log.show.mlir" || exit 2
lower_driver={{{lowerDriver}}}

{{>runs}}
execute() {
  local linked
  linked=$(sed {{{link}}} <<<"$2" | opt "$lower_driver") || give_up "the driver does not fit"
  run "$1" "$linked"
}

staged=$({{{staging}}}) || give_up "mlir-opt cannot read $program"
{{#runsWithout}}
lowered=$(opt "$lower_without" <<<"$staged") || give_up "it does not lower without the pass"
execute without "$lowered"
{{/runsWithout}}
{{#runsWith}}
lowered=$(pass <<<"$staged" | opt "$lower_with") ||
  { check_tool; give_up "it does not lower with the pass"; }
execute with "$lowered"
{{/runsWith}}

{{>table}}
{{#hidden}}
[ $shows -eq 1 ] || echo {{{.}}}
{{/hidden}}
exit $shows
)sh";

constexpr StringLiteral translatedBody = R"sh(lower={{{lower}}}

# These stand before and after the translated program. The second prints each
# element that @main returns, and then its bit pattern.
head={{{head}}}
driver={{{driver}}}

{{>rows}}

staged=$({{{staging}}}) || give_up "mlir-opt cannot read $program"
{{#runsWith}}
staged=$(pass <<<"$staged") || { check_tool; give_up "the pass fails"; }
{{/runsWith}}
source=$(opt "$lower" <<<"$staged" | "$bin/mlir-translate" {{{flag}}} 2>>"$log") ||
  give_up "it cannot be translated to C"
printf '%s\n' "$head" "$source" "$driver" |
  {{{compiler}}} {{{compilerFlags}}} -o "$log.program" 2>>"$log" ||
  give_up "its translation does not compile"
if ! output=$(timeout 10 "$log.program" 0 | sed 1d); then
  echo "The program dies or spins: in C, it may be undefined."
  died=" {{faultySide}} "
fi
mapfile -t {{faultySide}} <<<"$output"

{{>table}}
exit $shows
)sh";
// clang-format on

static StringRef faultySide(const Judgement &judgement) {
  return judgement.verdict == Verdict::Miscompile ? "with" : "without";
}

std::string writeScript(const StockSteps &steps, const Judgement &judgement) {
  auto quote = [](ArrayRef<PassCall> pipeline) {
    return jsonText(shellQuote(printPipeline(pipeline)));
  };
  llvm::json::Object data{
      {"stage", quote(steps.stage)},
      {"pipeline", quote(steps.pipeline)},
      {"optPlugins", steps.needsPluginsToRead() ? R"("${plugins[@]}" )" : ""}};
  if (!isWrongCode(judgement.verdict))
    return renderScript((prologue + failingPassBody).str(), std::move(data),
                        steps.optTool, steps.pluginFlags);

  if (!steps.runs(judgement.verdict))
    return "";
  // Each start of mlir-opt costs more than the whole reduction often does.
  data["staging"] = steps.stage.empty() && steps.optTool.empty()
                        ? R"(cat -- "$program")"
                        : R"(opt "$stage" <"$program")";
  data["lowerWithout"] = quote(steps.lowerWithout.value_or(Pipeline()));
  data["lowerWith"] = quote(steps.lowerWith.value_or(Pipeline()));
  data["runsWithout"] = steps.lowerWithout.has_value();
  data["runsWith"] = steps.lowerWith.has_value();
  data["faultySide"] = faultySide(judgement);
  data["sides"] = std::string(steps.lowerWithout ? "without " : "") +
                  (steps.lowerWith ? "with" : "");
  llvm::json::Array schedules;
  for (const auto &[file, text] : steps.schedules)
    schedules.push_back(
        llvm::json::Object{{"file", file}, {"text", shellQuote(text)}});
  data["schedules"] = std::move(schedules);
  addDriver(steps.driver, steps.optLevel, data);
  if (const auto &translation = steps.translation) {
    data["lower"] =
        quote(steps.lowerWith ? *steps.lowerWith : *steps.lowerWithout);
    data["head"] = shellQuote(translation->head);
    data["driver"] = shellQuote(steps.driver.text);
    data["flag"] = translation->flag;
    data["compiler"] = shellQuote(joinPath(stockToolFolder(), "clang"));
    data["compilerFlags"] = translation->compilerFlags;
    return renderScript((prologue + translatedBody).str(), std::move(data),
                        steps.optTool, steps.pluginFlags);
  }
  std::string libraries;
  for (const std::string &library : steps.libraries)
    libraries += ",$lib/" + library;
  data["libraries"] = libraries;
  data["ownLibraries"] = jsonText(libraryFlags(steps.sharedLibraries, "$log"));
  data["lowerDriver"] = quote(steps.lowerDriver);
  data["link"] = steps.linkArguments("$log.show.mlir");
  data["hidden"] = judgement.evidence == Evidence::Jit
                       ? llvm::json::Value(false)
                       : jsonText(shellQuote("Stock tools hide this fault: " +
                                             judgement.reason));
  return renderScript((prologue + wrongCodeBody).str(), std::move(data),
                      steps.optTool, steps.pluginFlags);
}

/// The first row that the script's table marks as wrong on the faulty side.
static std::optional<size_t> findWrongRow(StringRef output,
                                          const Judgement &judgement) {
  StringRef table = output.substr(output.find("element  ")).split('\n').second;
  size_t mark = table.find(("wrong " + faultySide(judgement) + " ").str());
  return mark == StringRef::npos
             ? std::nullopt
             : std::optional(table.take_front(mark).count('\n'));
}

StockResult tryStockTools(const StockSteps &steps, const Judgement &judgement,
                          StringRef repro, StringRef script) {
  ScratchFolder folder;
  if (!llvm::sys::fs::can_execute(joinPath(stockToolFolder(), "mlir-runner")) ||
      !writeFile(folder / "repro.mlir", repro).ok() ||
      !writeFile(folder / "program.mlir", steps.program).ok() ||
      !writeFile(folder / "repro.sh", script).ok())
    return {};

  // Wild memory may happen to hold the right value, or to be mapped.
  bool mayVary = judgement.becameUndefined() ||
                 judgement.verdict == Verdict::Crash ||
                 judgement.symptom == Symptom::VerifierDies;
  StockResult result{.shows = !script.empty()};
  for (int times = mayVary ? 3 : 1; times > 0 && *result.shows; --times) {
    Finished run = runScript(folder / "repro.sh");
    result.shows = run.status == 1;
    result.wrongRow = findWrongRow(run.output, judgement);
  }

  if (judgement.verdict == Verdict::InvalidIR ||
      (isWrongCode(judgement.verdict) && !*result.shows)) {
    Finished print = runCommand(
        {"bash", "-c",
         "export LLVM_DISABLE_SYMBOLIZATION=1 PATH=" +
             shellQuote(stockToolFolder()) + ":$PATH\nulimit -c 0\n" +
             steps.transformCommand(shellQuote(folder / "program.mlir"),
                                    /*withPasses=*/true,
                                    "--verify-each=false")},
        "", absl::Seconds(30));
    if (print.status == 0)
      result.after = std::move(print.output);
  }
  return result;
}

} // namespace passfuzz
