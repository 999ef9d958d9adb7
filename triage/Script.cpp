//===- Script.cpp - repro.sh: showing a fault with stock tools ------------===//

#include "triage/Script.h"

#include "oracle/Lowering.h"
#include "passfuzz/Schedule.h"
#include "support/Context.h"
#include "support/Files.h"
#include "triage/Driver.h"
#include "triage/Template.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral prologue = R"sh(#!/usr/bin/env bash
# Exits 1 while the fault in repro.mlir shows, 0 when it does not, and 2 when it
# could not run. Set MLIR_BIN and MLIR_LIB to try another build of MLIR, or
# MLIR_OPT to try only the pass under test from another.
set -u -o pipefail
bin={{{bin}}}
lib={{{lib}}}
bin=${MLIR_BIN:-$bin} lib=${MLIR_LIB:-$lib}
tool={{{tool}}}
tool=${MLIR_OPT:-$tool}
program=$(dirname -- "$0")/repro.mlir
stage={{{stage}}}
pipeline={{{pipeline}}}
plugins=({{{plugins}}})

log=$(mktemp) || exit 2
trap 'rm -f "$log" "$log".*.mlir' EXIT
give_up() { cat "$log" >&2; echo "could not run: $1" >&2; exit 2; }
opt() { "$bin/mlir-opt" --pass-pipeline="$1" 2>>"$log"; }
pass() {
  timeout 10 "$tool" "${plugins[@]}" --mlir-disable-threading --pass-pipeline="$pipeline" "$@" 2>>"$log"
}
pass </dev/null >/dev/null || [ $? -gt 127 ] || give_up "$tool cannot run $pipeline"
)sh";

constexpr StringLiteral failingPassBody = R"sh(
staged=$(opt "$stage" <"$program") || give_up "mlir-opt cannot read $program"
"$tool" "${plugins[@]}" <<<"$staged" >/dev/null 2>>"$log" || give_up "$tool cannot read $program"
ulimit -c 0 -v 6000000
pass <<<"$staged" >/dev/null
status=$?
head -n 30 "$log"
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

# Prints each element that @main returns, and then its bit pattern.
driver={{{driver}}}

# Each element's name, its right value, and the bit patterns that are allowed.
rows=(
{{#rows}}
  {{{.}}}
{{/rows}}
)

run() {
  # Fresh memory is filled with 0xA5, so that reading it shows every time.
  GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90 \
    timeout 10 "$bin/mlir-runner" -O0 -e show --entry-point-result=void \
    --shared-libs="$lib/libmlir_c_runner_utils.so,$lib/libmlir_runner_utils.so" 2>>"$log" |
    sed -e '0,/^{{{marker}}}$/d' -e '/^$/d'
}
allows() {
  local range
  for range in $1; do [ "$2" -ge "${range%:*}" ] && [ "$2" -le "${range#*:}" ] && return 0; done
  [ -z "$1" ]
}
shows=0
# execute SIDE LOWERED: fills the array SIDE with what the lowered program prints.
execute() {
  local output status
  output=$(run <<<"$2")
  status=$?
  [ $status -eq 0 ] || [ $status -eq 124 ] || [ $status -gt 127 ] || give_up "mlir-runner fails"
  if [ $status -ne 0 ]; then echo "The program dies or spins $1 the pass (status $status)."; shows=1; fi
  mapfile -t "$1" <<<"$output"
}

staged=$({ cat -- "$program" && printf '%s' "$driver"; } | opt "$stage") || give_up "mlir-opt cannot read $program"
without=() with=()
{{#runsWithout}}
lowered=$(opt "$lower_without" <<<"$staged") || give_up "it does not lower without the pass"
execute without "$lowered"
{{/runsWithout}}
{{#runsWith}}
lowered=$(pass <<<"$staged" | opt "$lower_with") || give_up "it does not lower with the pass"
execute with "$lowered"
{{/runsWith}}

printf '%-24s %16s %16s %16s\n' element right without with
for i in "${!rows[@]}"; do
  IFS='|' read -r name right allowed <<<"${rows[i]}"
  mark=
  for side in {{{sides}}}; do
    bits=$side[2*i+1]
    allows "$allowed" "${!bits:-none}" 2>/dev/null || { mark+="  wrong $side the pass"; shows=1; }
  done
  printf '%-24s %16s %16s %16s%s\n' "$name" "$right" "${without[2*i]:--}" "${with[2*i]:--}" "$mark"
done
{{#hidden}}
[ $shows -eq 1 ] || echo {{{.}}}
{{/hidden}}
exit $shows
)sh";
// clang-format on

static std::string pipelineFlag(ArrayRef<PassCall> pipeline) {
  return "--pass-pipeline=" + shellQuote(printPipeline(pipeline));
}

/// The passes that take `module` from the stage to the LLVM dialect, if any do.
static std::optional<Pipeline> findLowering(OwningModule module,
                                            const Setup &setup,
                                            bool withPassesUnderTest,
                                            Oracle &oracle) {
  Pipeline trail;
  if (!scheduleOf(setup.pipeline).empty())
    trail.push_back({Scheduling::find(&oracle.context())->erasingPass.str()});
  forEachPass(setup, withPassesUnderTest, module,
              [&, staging = passesToStage(*module, setup.stage).size(),
               seen = size_t(0)](const PassCall &call, bool underTest) mutable {
                if (seen++ >= staging && !underTest)
                  trail.push_back(call);
                return applyPass(oracle, call, underTest, module);
              });
  return module && !findUnlowered(*module) ? std::optional(trail)
                                           : std::nullopt;
}

Script writeScript(const JudgedCase &judged, Oracle &oracle) {
  const CaseText &caseText = judged.text;
  const Judgement &judgement = judged.diagnosis.judgement;
  const Toolchain &toolchain = oracle.toolchain;
  OwningModule module = loadModule(caseText, oracle.context()).value();
  auto main = module->lookupSymbol<func::FuncOp>("main");
  const std::optional<std::vector<Tensor>> &right =
      judgement.reference ? judgement.reference : judgement.without;

  Driver driver;
  if (isWrongCode(judgement.verdict) && main && main.getNumArguments() == 0 &&
      right) {
    driver = writeDriver(main.getFunctionType(), *right);
    module = parseModule(printModule(*module) + driver.text, oracle.context())
                 .value_or(std::move(module));
  }
  Pipeline stage = passesToStage(*module, caseText.setup.stage);
  std::string plugins =
      llvm::join(llvm::map_range(toolchain.pluginFlags, shellQuote), " ");
  llvm::json::Object data{
      {"stage", shellQuote(printPipeline(stage))},
      {"pipeline",
       jsonText(shellQuote(printPipeline(caseText.setup.pipeline)))},
      {"plugins", jsonText(plugins)},
      {"bin", shellQuote(stockToolFolder())},
      {"lib", shellQuote(stockLibraryFolder())},
      {"tool", toolchain.optTool.empty()
                   ? "$bin/mlir-opt"
                   : jsonText(shellQuote(toolchain.optTool))}};

  std::string staging =
      stage.empty() ? "" : " | mlir-opt " + pipelineFlag(stage);
  std::string testing =
      " | " +
      (toolchain.optTool.empty() ? "mlir-opt" : shellQuote(toolchain.optTool)) +
      " " + (plugins.empty() ? "" : plugins + " ") +
      pipelineFlag(caseText.setup.pipeline);
  Script script{.commands = "cat repro.mlir" + staging + testing + "\n",
                .driver = driver.text};
  if (!isWrongCode(judgement.verdict)) {
    script.text = render((prologue + failingPassBody).str(), std::move(data));
    return script;
  }

  SmallVector<StringRef> sides;
  std::map<std::string, StringRef> schedules;
  for (auto [side, key] : {std::pair{"without", "Without"}, {"with", "With"}}) {
    bool withPass = StringRef(side) == "with";
    std::optional<Pipeline> lowering =
        findLowering(module->clone(), caseText.setup, withPass, oracle);
    if (lowering)
      lowering = preloadSchedules(toolchain.registry, *lowering, schedules);
    data[std::string("lower") + key] =
        shellQuote(printPipeline(lowering.value_or(Pipeline())));
    data[std::string("runs") + key] = lowering.has_value();
    if (!lowering)
      continue;
    sides.push_back(side);
    script.commands += formatv(
        "\n# {0} the pass\ncat repro.mlir show.mlir{1}{2} |\n  mlir-opt {3} "
        "|\n  mlir-runner -O0 -e show --entry-point-result=void "
        "--shared-libs=libmlir_c_runner_utils.so,libmlir_runner_utils.so\n",
        key, staging, withPass ? testing : "", pipelineFlag(*lowering));
  }
  llvm::json::Array files;
  for (const auto &[file, text] : schedules) {
    files.push_back(
        llvm::json::Object{{"file", file}, {"text", shellQuote(text)}});
    script.commands.insert(
        0, formatv("cat >{0} <<'EOF'\n{1}EOF\n\n", file, text).str());
  }
  data["schedules"] = std::move(files);
  data["sides"] = llvm::join(sides, " ");
  data["driver"] = shellQuote(driver.text);
  data["marker"] = driverMarker;
  data["rows"] =
      llvm::json::Array(llvm::map_range(driver.rows, [](const Row &row) {
        return shellQuote(row.name + "|" + row.right + "|" + row.allowed);
      }));
  data["hidden"] = judgement.evidence == Evidence::Jit
                       ? llvm::json::Value(false)
                       : jsonText(shellQuote("Stock tools hide this fault: " +
                                             judgement.reason));
  script.text = render((prologue + wrongCodeBody).str(), std::move(data));
  return script;
}

} // namespace passfuzz
