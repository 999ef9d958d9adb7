#!/usr/bin/env bash
# Builds passfuzz, fuzzes the whole catalogue for a minute and shows a finding.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh passfuzz

out=passfuzz-out
status=0
summary=$(build/bin/passfuzz run --time 1m --out "$out" --show 3) || status=$?
if [ "$status" -ne 1 ]; then
  echo "$summary"
  exit "$status"
fi

# The summary lists the best finding first.
finding=$out/crashes/$(sed -n '/^  [^ ]*: .*, hits /{s/^  //;s/:.*//;p;q}' <<<"$summary")
printf '\n$ cat %s\n' "$finding/repro.mlir"
cat "$finding/repro.mlir"
if [ -e "$finding/repro.sh" ]; then
  printf '\n$ %s\n' "$finding/repro.sh"
  "$finding/repro.sh" || true
fi
echo
build/bin/passfuzz report "$out" -o "$out/report.html"
echo "$summary"
