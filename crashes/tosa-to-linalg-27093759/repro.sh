#!/usr/bin/env bash
# Exits 1 while the fault in repro.mlir shows, 0 when it does not, and 2 when it
# could not run. Set MLIR_BIN and MLIR_LIB to try another build of MLIR, or
# MLIR_OPT to try only the pass under test from another.
set -u -o pipefail
bin=/usr/lib/llvm-22/bin
lib=/usr/lib/llvm-22/lib
bin=${MLIR_BIN:-$bin} lib=${MLIR_LIB:-$lib}
tool=$bin/mlir-opt
tool=${MLIR_OPT:-$tool}
program=$(dirname -- "$0")/repro.mlir
plugins=()

log=$(mktemp) || exit 2
trap 'rm -f "$log" "$log".*.mlir' EXIT
give_up() { cat "$log" >&2; echo "could not run: $1" >&2; exit 2; }
stage='builtin.module()'
pipeline='builtin.module(func.func(tosa-to-linalg))'
opt() { "$bin/mlir-opt" --pass-pipeline="$1" 2>>"$log"; }
pass() {
  timeout 10 "$tool" "${plugins[@]}" --mlir-disable-threading --pass-pipeline="$pipeline" "$@" 2>>"$log"
}
# An empty program holds no schedule, which is no fault of the tool.
pass </dev/null >/dev/null || [ $? -gt 127 ] || grep -q 'nested named sequence' "$log" ||
  give_up "$tool cannot run $pipeline"
: >"$log"

staged=$(opt "$stage" <"$program") || give_up "mlir-opt cannot read $program"
"$tool" "${plugins[@]}" <<<"$staged" >/dev/null 2>>"$log" || give_up "$tool cannot read $program"
ulimit -c 0
# This stops a pass that takes all memory, but a sanitizer cannot start under it.
(ulimit -v 6000000 && "$tool" --version; exit) >/dev/null 2>&1 && ulimit -v 6000000
# Freed memory is overwritten, so that a use of it shows every time.
export GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90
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
