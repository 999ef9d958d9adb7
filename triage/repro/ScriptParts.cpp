//===- ScriptParts.cpp - What every repro.sh has --------------------------===//

#include "triage/repro/ScriptParts.h"
#include "oracle/Toolchain.h"
#include "support/Files.h"
#include "triage/repro/Template.h"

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
plugins=({{{plugins}}})

log=$(mktemp) || exit 2
trap 'rm -f "$log" "$log".*.mlir' EXIT
give_up() { cat "$log" >&2; echo "could not run: $1" >&2; exit 2; }
)sh";

constexpr StringLiteral table = R"sh(allows() {
  local range
  for range in $1; do [ "$2" -ge "${range%:*}" ] && [ "$2" -le "${range#*:}" ] && return 0; done
  [ -z "$1" ]
}
printf '%-24s %16s %16s %16s\n' element right without with
for i in "${!rows[@]}"; do
  IFS='|' read -r name right allowed <<<"${rows[i]}"
  mark=
  for side in $sides; do
    bits=$side[2*i+1]
    allows "$allowed" "${!bits:-none}" 2>/dev/null || { mark+="  wrong $side the pass"; shows=1; }
  done
  printf '%-24s %16s %16s %16s%s\n' "$name" "$right" "${without[2*i]:--}" "${with[2*i]:--}" "$mark"
done)sh";
// clang-format on

std::string renderScript(StringRef body, llvm::json::Object data,
                         StringRef optTool, ArrayRef<std::string> pluginFlags) {
  data["bin"] = shellQuote(stockToolFolder());
  data["lib"] = shellQuote(stockLibraryFolder());
  data["tool"] =
      optTool.empty() ? "$bin/mlir-opt" : jsonText(shellQuote(optTool));
  data["plugins"] =
      jsonText(llvm::join(llvm::map_range(pluginFlags, shellQuote), " "));
  data["table"] = table;
  return render((prologue + body).str(), std::move(data));
}

llvm::json::Array quoteRows(ArrayRef<Row> rows) {
  return llvm::json::Array(llvm::map_range(rows, [](const Row &row) {
    return shellQuote(row.name + "|" + row.right + "|" + row.allowed);
  }));
}

Finished runScript(StringRef path) {
  // Naming the frames of a crash takes longer than all the rest of a triage.
  return runCommand({"env", "LLVM_DISABLE_SYMBOLIZATION=1", "bash", path.str()},
                    "", absl::Seconds(90));
}

} // namespace passfuzz
