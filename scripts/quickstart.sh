#!/usr/bin/env bash
# Builds passfuzz, fuzzes the whole catalogue for a minute and shows a finding.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh passfuzz instrumented-mlir

out=passfuzz-out
status=0
build/bin/passfuzz run --time 1m --out "$out" || status=$?
[ "$status" -le 1 ] || exit "$status"
[ "$status" -eq 1 ] || exit 0

# Wrong code that stock tools confirm is the best thing to show.
finding=$(python3 - "$out" <<'PYTHON'
import json, pathlib, sys

def rank(path):
    finding = json.loads(path.read_text())
    return finding["evidence"] != "jit", finding["verdict"] != "miscompile", finding["ops"]

print(min(pathlib.Path(sys.argv[1]).glob("crashes/*/finding.json"), key=rank).parent)
PYTHON
)
printf '\n$ cat %s\n' "$finding/repro.mlir"
cat "$finding/repro.mlir"
printf '\n$ %s\n' "$finding/repro.sh"
"$finding/repro.sh" || true
echo
build/bin/passfuzz report "$out" -o "$out/report.html"
