#!/bin/bash
# Plays OSS-Fuzz's part without Docker: runs oss-fuzz/build.sh against the packaged
# MLIR, moves $OUT, and runs each target as ClusterFuzz would. A fault in MLIR that
# is not known yet is reported, and is no failure; any other crash is one.
set -euo pipefail

if [[ $# != 1 ]]; then
  echo "usage: $0 FOLDER    (CXXFLAGS, JOBS, SEED_RUNS and RUNS are honoured)" >&2
  exit 2
fi
project=$(realpath "$(dirname "$0")/..")
mkdir -p "$1"
folder=$(realpath "$1")
runs=${RUNS:-300}
strings=10000

export SRC=$folder/src WORK=$folder/work OUT=$folder/out
export CC=${CC:-clang-22} CXX=${CXX:-clang++-22}
export CXXFLAGS=${CXXFLAGS:--O1 -fsanitize=address,fuzzer-no-link -stdlib=libc++}
export SANITIZER=${SANITIZER:-address}
export LIB_FUZZING_ENGINE=${LIB_FUZZING_ENGINE:--fsanitize=fuzzer}
moved=$folder/moved elsewhere=$folder/elsewhere
rm -rf "$OUT" "$moved" "$elsewhere"
mkdir -p "$SRC" "$WORK" "$OUT" "$elsewhere"
"$project/oss-fuzz/build.sh"
mv "$OUT" "$moved"
cd "$elsewhere"
export ASAN_OPTIONS=detect_leaks=0

failures=0
fail() {
  echo "FAILED: $*"
  failures=$((failures + 1))
}

# attempt WHAT ARGUMENT...: runs $target within ClusterFuzz's limits.
attempt() {
  local what=$1 log=$name.${1// /-}.log
  shift
  if "$target" -- -rss_limit_mb=2560 -timeout=25 -seed=1 -print_final_stats=1 \
    -artifact_prefix="$name." "$@" &>"$log"; then
    awk -v what="$what" '/number_of_executed_units/ { runs = $2 } /peak_rss_mb/ { rss = $2 }
      END { printf "  %-16s %6d runs, %4d MB\n", what, runs, rss }' "$log"
  elif signature=$(grep -m1 -o 'FuzzerHash=.*' "$log") && [[ $what != "four runs" ]]; then
    printf '  %-16s a finding: %s\n' "$what" "$signature"
  else
    fail "$name on $what: see $elsewhere/$log"
  fi
  if grep -q 'internal error' "$log"; then
    fail "passfuzz's own code died in $name on $what: see $elsewhere/$log"
  fi
}

mapfile -t targets < <(grep -rl LLVMFuzzerTestOneInput "$moved" | sort)
[[ ${#targets[@]} == $(grep -cv '^#' "$project/oss-fuzz/targets.txt") ]] ||
  fail "the files that look like targets are not those of targets.txt"

for target in "${targets[@]}"; do
  name=$(basename "$target")
  echo "$name"
  [[ -f $target.options ]] || fail "$name has no options file"
  if ldd "$target" | grep '=>' | grep -vF "$moved/" | grep -Ev '^\s*lib(c|m|dl|rt|pthread|resolv)\.so'; then
    fail "$name needs libraries from outside \$OUT"
  fi

  attempt "four runs" -runs=4
  edges=$(sed -n 's/^INFO: Loaded .*(\([0-9]*\) inline 8-bit counters).*/\1/p' "$name.four-runs.log")
  ((${edges:-0} >= 100)) || fail "$name has ${edges:-no} instrumented edges"
  attempt "empty corpus" -runs="$runs"

  rm -rf seeds bytes
  python3 -m zipfile -e "${target}_seed_corpus.zip" seeds
  attempt "seed corpus" -runs=0 seeds
  python3 "$project/scripts/arbitrary_bytes.py" --count $strings --cases seeds bytes
  attempt "arbitrary bytes" -runs=0 bytes
done
rm -rf seeds bytes

echo "${#targets[@]} targets, $failures failures"
((failures == 0))
