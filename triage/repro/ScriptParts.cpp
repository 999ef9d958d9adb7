//===- ScriptParts.cpp - What every repro.sh has --------------------------===//

#include "triage/repro/ScriptParts.h"

#include "oracle/Toolchain.h"
#include "support/Files.h"
#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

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
plugins=({{{plugins}}})

log=$(mktemp) || exit 2
trap 'rm -f "$log" "$log".*' EXIT
give_up() { cat "$log" >&2; echo "could not run: $1" >&2; exit 2; }
)sh";

constexpr StringLiteral rows = R"sh(# Each element's name, its right value, and the bit patterns that are allowed.
rows=(
{{#rows}}
  {{{.}}}
{{/rows}}
)

without=() with=() died=
)sh";

constexpr StringLiteral runs = R"sh(runner() {
  # Fresh memory is filled with 0xA5, so that reading it shows every time.
  {{{heap}}} \
    timeout 10 "$bin/mlir-runner" {{{runnerFlags}}} -e "$1" \
    --shared-libs="$lib/libmlir_c_runner_utils.so,$lib/libmlir_runner_utils.so{{{libraries}}}"{{{ownLibraries}}} 2>>"$log"
}
# run SIDE LOWERED: fills the array SIDE with what the lowered program prints.
run() {
  local output status
  output=$(runner show <<<"$2" | sed -e '0,/^{{{marker}}}$/d' -e '/^$/d')
  status=$?
  if [ $status -ne 0 ]; then
    # A death in LLVM says nothing of the program.
    runner show_nothing <<<"$2" >/dev/null || give_up "mlir-runner cannot compile it $1 the pass"
    echo "The program dies or spins $1 the pass (status $status)."
    died+=" $1 "
  fi
  mapfile -t "$1" <<<"$output"
}
)sh";

constexpr StringLiteral table = R"sh(allows() {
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
  for side in {{sides}}; do
    bits=$side[2*i+1]
    allows "$allowed" "${!bits:-none}" 2>/dev/null || wrong+=" $side " mark+="  wrong $side the pass"
  done
  note "$wrong" "${without[2*i+1]:-}" "${with[2*i+1]:-}"
  printf '%-24s %16s %16s %16s%s\n' "$name" "$right" "${without[2*i]:--}" "${with[2*i]:--}" "$mark"
done
[ $shows -eq 1 ] || [ $unclear -eq 0 ] || give_up "the program is wrong without the pass too"
)sh";
// clang-format on

std::string renderScript(StringRef body, llvm::json::Object data,
                         StringRef optTool, ArrayRef<std::string> pluginFlags) {
  data["bin"] = shellQuote(stockToolFolder());
  data["lib"] = shellQuote(stockLibraryFolder());
  data["tool"] =
      optTool.empty() ? "$bin/mlir-opt" : jsonText(shellQuote(optTool));
  data["plugins"] =
      jsonText(llvm::join(llvm::map_range(pluginFlags, shellQuote), " "));
  data["heap"] = heapSettings;
  data["marker"] = driverMarker;
  return render(absl::StrReplaceAll((prologue + body).str(),
                                    {{"{{>rows}}\n", rows.data()},
                                     {"{{>runs}}\n", (rows + runs).str()},
                                     {"{{>table}}\n", table.data()}}),
                std::move(data));
}

std::string libraryFlags(ArrayRef<SharedLibrary> libraries, StringRef stem) {
  std::string flags;
  for (auto [number, library] : llvm::enumerate(libraries))
    // mlir-runner loads no archive.
    flags +=
        library.isArchive
            ? formatv(R"sh( --shared-libs="$(cc -shared -o "{0}.{1}.so" )sh"
                      "-Wl,--whole-archive {2} -Wl,--no-whole-archive -lm "
                      R"sh(&& echo "{0}.{1}.so")")sh",
                      stem, number, shellQuote(library.path))
                  .str()
            : " --shared-libs=" + shellQuote(library.path);
  return flags;
}

std::string runnerFlags(int optLevel) {
  // LLVM's back end has faults of its own with wider vectors.
  bool isX86 = llvm::Triple(llvm::sys::getProcessTriple()).isX86();
  return formatv("-O{0}{1} --entry-point-result=void", optLevel,
                 isX86 ? " --mattr=-avx" : "");
}

void addDriver(const Driver &driver, int optLevel, llvm::json::Object &data) {
  data["driver"] =
      shellQuote(driver.text + "func.func @show_nothing() { return }\n");
  data["runnerFlags"] = runnerFlags(optLevel);
  data["rows"] =
      llvm::json::Array(llvm::map_range(driver.rows, [](const Row &row) {
        return shellQuote(row.name + "|" + row.right + "|" + row.allowed);
      }));
}

Finished runScript(StringRef path) {
  // Naming the frames of a crash takes longer than all the rest of a triage.
  return runCommand({"env", "LLVM_DISABLE_SYMBOLIZATION=1", "bash", path.str()},
                    "", absl::Seconds(90));
}

} // namespace passfuzz
