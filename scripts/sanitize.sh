#!/usr/bin/env bash
# Builds passfuzz's own code under ASan and UBSan in build-sanitize/, and runs a
# campaign. It fails on an internal error, which is how a sanitizer's report shows.
# Arguments go to `passfuzz run`, in place of `--runs 5000 --seed 1`.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh
build="build-sanitize"
# MLIR is not sanitized, so it needs no edge counters to show our faults either.
# Unoptimized code builds in a third of the time, and keeps every dead object.
[ -f "$build/build.ninja" ] || cmake -S . -B "$build" -G Ninja -DPASSFUZZ_TESTS=OFF \
  -DPASSFUZZ_COVERAGE=none -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG= \
  -DCMAKE_CXX_FLAGS="-gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all"
cmake --build "$build" --parallel "$(nproc)" --target passfuzz

# passfuzz leaks what a failed pass leaves. MLIR's libraries do not annotate the
# containers and allocators whose inline code they share with us.
export ASAN_OPTIONS=abort_on_error=1:detect_leaks=0:detect_container_overflow=0:allow_user_poisoning=0:quarantine_size_mb=64
export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1

out=$build/campaign
rm -rf "$out"
[ $# -gt 0 ] || set -- --runs 5000 --seed 1
status=0
"$build/bin/passfuzz" run --out "$out" --known crashes "$@" || status=$?
# Status 1 is a finding in MLIR, which is not what this looks for.
if [ "$status" -gt 1 ]; then
  [ "$status" -ne 4 ] || tail -n +1 "$out"/internal-errors/*/error.txt
  exit "$status"
fi
echo "The sanitizers found nothing."
