//===- Script.cpp - repro.sh: showing a fault with stock tools ------------===//

#include "support/Files.h"
#include "support/Process.h"
#include "triage/repro/Reproducers.h"
#include "triage/repro/Template.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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

tmp=$(mktemp -d) || exit 2
trap 'rm -rf "$tmp"' EXIT
exec 3>&2 2>>"$tmp/log"
give_up() { cat "$tmp/log" >&3; echo "could not run: $1" >&3; exit 2; }
{{#isForeign}}

# Only passfuzz can run a dialect that is linked into it, or respell ops for
# another version of MLIR.
if {{#needsReplay}}true || {{/needsReplay}}! {{{read}}} <"$program" >/dev/null; then
  [ -x {{{passfuzz}}} ] || give_up "$tool cannot read $program"
  {{{replay}}} 2>&3
  status=$?
  exit $((status > 1 ? 2 : status))
fi
{{/isForeign}}
)sh";

constexpr StringLiteral failingPassBody = R"sh(
pass() { {{{pass}}} --mlir-disable-threading "$@" >/dev/null; }
reads() { {{{read}}} <<<"$staged" >/dev/null; }
staged=$({{{stage}}}) || give_up "mlir-opt cannot read $program"
ulimit -c 0
# This stops a pass that takes all memory, but a sanitizer cannot start under it.
if (ulimit -v 6000000 && reads; exit) 2>/dev/null; then ulimit -v 6000000
else reads || give_up "$tool cannot read $program"; fi
# Freed memory is overwritten, so that a use of it shows every time.
export {{{heap}}}
pass <<<"$staged"
status=$?
head -n 30 "$tmp/log"
if grep -q -E 'Sanitizer|runtime error: |LLVM ERROR' "$tmp/log"; then echo "The pass dies."; exit 1; fi
case $status in
  0) echo "The pass succeeds."; exit 0 ;;
  1) # A decline fails with the verifier off too.
    pass --verify-each=false --mlir-print-op-generic <<<"$staged"
    if [ $? -ne 1 ]; then echo "The pass leaves IR that does not verify."; exit 1; fi
    : >"$tmp/log"
    # An empty program holds no schedule, which is no fault of the tool.
    pass </dev/null || [ $? -gt 127 ] || grep -q 'nested named sequence' "$tmp/log" ||
      give_up "$tool cannot run the pass"
    echo "The pass declines."; exit 0 ;;
  124) echo "The pass does not end." ;;
  *) echo "The pass dies, with status $status." ;;
esac
exit 1
)sh";

constexpr StringLiteral wrongCodeBody = R"sh(
# The driver prints each element that @main returns, and then its bit pattern.
# It joins the program after the lowering, so that no pass sees it.
{{#files}}
printf '%s' {{{text}}} >"$tmp/{{{name}}}" || exit 2
{{/files}}

# Each element's name, its right value, and the bit patterns that are allowed.
rows=(
{{#rows}}
  {{{.}}}
{{/rows}}
)

without=() with=() died=
execute() { {{{execute}}}; }
# run SIDE LOWERED: fills the array SIDE with what the lowered program prints.
run() {
  local linked output status
  linked=$({ {{{link}}}; } <<<"$2") || give_up "it cannot be linked $1 the pass"
  output=$(execute show <<<"$linked" | sed -e '0,/^{{{marker}}}$/d' -e '/^$/d')
  status=$?
  if [ $status -ne 0 ]; then
{{#usesRunner}}
    # A death in LLVM says nothing of the program.
    execute show_nothing <<<"$linked" >/dev/null || give_up "mlir-runner cannot compile it $1 the pass"
{{/usesRunner}}
    echo "The program dies or spins $1 the pass (status $status)."
    died+=" $1 "
  fi
  mapfile -t "$1" <<<"$output"
}

{{#lowerings}}
lowered=$({{{command}}}) || give_up "it does not lower {{side}} the pass"
run {{side}} "$lowered"
{{/lowerings}}

allows() {
  local range
  for range in $1; do [ "$2" -ge "${range%:*}" ] && [ "$2" -le "${range#*:}" ] && return 0; done
  [ -z "$1" ]
}
shows=0 unclear=0
# note SIDES WITHOUT WITH: these sides have gone wrong, and gave this. That says
# nothing of a pass if its baseline does the same.
note() {
  [[ $1 == *" {{faultySide}} "* ]] || return 0
  if [[ {{faultySide}} == with && $1 == *" without "* && $2 == "$3" ]]; then unclear=1; else shows=1; fi
}
note "$died" dies dies
printf '%-24s %16s %16s %16s\n' element right without with
for i in "${!rows[@]}"; do
  IFS='|' read -r name right allowed <<<"${rows[i]}"
  wrong= mark=
  for side in{{#lowerings}} {{side}}{{/lowerings}}; do
    bits=$side[2*i+1]
    allows "$allowed" "${!bits:-none}" 2>/dev/null || wrong+=" $side " mark+="  {{wrongMark}} $side the pass"
  done
  note "$wrong" "${without[2*i+1]:-}" "${with[2*i+1]:-}"
  printf '%-24s %16s %16s %16s%s\n' "$name" "$right" "${without[2*i]:--}" "${with[2*i]:--}" "$mark"
done
[ $shows -eq 1 ] || [ $unclear -eq 0 ] || give_up "the program is wrong without the pass too"
{{#hidden}}
[ $shows -eq 1 ] || echo {{{.}}}
{{/hidden}}
exit $shows
)sh";
// clang-format on

/// In a row of the script's table, it stands before each side that is wrong.
constexpr StringLiteral wrongMark = "wrong";

static StringRef faultySide(const StockSteps &steps) {
  return steps.faultIsWith ? "with" : "without";
}

std::string writeScript(const StockSteps &steps, const Judgement &judgement) {
  Commands commands(steps);
  commands.file = R"("$program")";
  commands.bin = R"("$bin"/)";
  commands.folder = R"("$tmp"/)";
  commands.tool = R"("$tool")";
  std::string passfuzz =
      shellQuote(llvm::sys::fs::getMainExecutable(nullptr, nullptr));
  llvm::json::Object data{{"bin", shellQuote(stockToolFolder())},
                          {"lib", shellQuote(stockLibraryFolder())},
                          {"tool", steps.optTool.empty()
                                       ? "$bin/mlir-opt"
                                       : jsonText(shellQuote(steps.optTool))},
                          {"isForeign", steps.isForeign},
                          {"needsReplay", steps.needsReplay},
                          {"passfuzz", jsonText(passfuzz)},
                          {"replay", jsonText(commands.replay(passfuzz))}};
  commands.tool = R"(timeout 10 "$tool")";
  data["read"] = jsonText(commands.test({}));
  if (steps.needsReplay)
    return render(prologue, std::move(data));
  if (!isWrongCode(judgement.verdict)) {
    data["stage"] = jsonText(commands.stage());
    data["pass"] = jsonText(commands.test(steps.pipeline));
    data["heap"] = heapSettings;
    return render((prologue + failingPassBody).str(), std::move(data));
  }
  if (!steps.faulty())
    return "";

  llvm::json::Array files, rows, lowerings;
  for (const auto &[name, text] : steps.files)
    files.push_back(llvm::json::Object{{"name", name},
                                       {"text", jsonText(shellQuote(text))}});
  for (const Row &row : steps.rows)
    rows.push_back(shellQuote(row.name + "|" + row.right + "|" + row.allowed));
  for (auto [name, side] :
       {std::pair{"without", &steps.without}, {"with", &steps.with}})
    if (*side)
      lowerings.push_back(llvm::json::Object{
          {"side", name}, {"command", jsonText(commands.lower(**side))}});
  data["files"] = std::move(files);
  data["rows"] = std::move(rows);
  data["lowerings"] = std::move(lowerings);
  data["link"] = commands.link();
  data["execute"] = jsonText(commands.execute(R"("$1")"));
  data["usesRunner"] = steps.translationFlag.empty();
  data["marker"] = driverMarker;
  data["wrongMark"] = wrongMark;
  data["faultySide"] = faultySide(steps);
  if (judgement.evidence != Evidence::Jit)
    data["hidden"] = jsonText(
        shellQuote("Stock tools hide this fault: " + judgement.reason));
  return render((prologue + wrongCodeBody).str(), std::move(data));
}

/// The first row that the script's table marks as wrong on the faulty side.
static std::optional<size_t> findWrongRow(StringRef output,
                                          const StockSteps &steps) {
  // The table ends the output of a script that shows its fault.
  auto lines = llvm::to_vector(llvm::split(output.rtrim('\n'), '\n'));
  std::string mark = formatv(" {0} {1} ", wrongMark, faultySide(steps));
  for (auto [row, line] :
       llvm::enumerate(ArrayRef(lines).take_back(steps.rows.size())))
    if (line.contains(mark))
      return row;
  return std::nullopt;
}

static Finished runShell(const Twine &command) {
  // Naming the frames of a crash takes longer than all the rest of a triage.
  return runCommand({"env", "LLVM_DISABLE_SYMBOLIZATION=1", "bash", "-c",
                     ("ulimit -c 0\n" + command).str()},
                    "", absl::Seconds(90));
}

StockResult tryStockTools(const StockSteps &steps, const Judgement &judgement,
                          StringRef repro, StringRef script) {
  ScratchFolder folder;
  if (steps.needsReplay ||
      !llvm::sys::fs::can_execute(joinPath(stockToolFolder(), "mlir-runner")) ||
      !writeFile(folder / "repro.mlir", repro).ok() ||
      !writeFile(folder / "program.mlir", steps.program).ok() ||
      !writeFile(folder / "repro.sh", script).ok())
    return {};

  // Wild memory may happen to hold the right value, or to be mapped.
  // A program that spins would hold up each run.
  bool mayVary =
      (judgement.becameUndefined() && judgement.symptom != Symptom::Timeout) ||
      judgement.verdict == Verdict::Crash ||
      judgement.symptom == Symptom::VerifierDies;
  StockResult result{.shows = !script.empty()};
  for (int times = mayVary ? 3 : 1; times > 0 && *result.shows; --times) {
    Finished run = runShell("exec bash " + shellQuote(folder / "repro.sh"));
    result.shows = run.status == 1;
    result.wrongRow = findWrongRow(run.output, steps);
  }

  if (judgement.verdict == Verdict::InvalidIR ||
      (isWrongCode(judgement.verdict) && !*result.shows)) {
    Commands commands(steps);
    commands.file = shellQuote(folder / "program.mlir");
    Finished print =
        runShell("PATH=" + shellQuote(stockToolFolder()) + ":$PATH\n" +
                 commands.transform() + " --verify-each=false");
    if (print.status == 0)
      result.after = std::move(print.output);
  }
  return result;
}

} // namespace passfuzz
