#!/usr/bin/env bash
# Installs what is missing, then builds the given targets, or all, in build/.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh
[ -f build/build.ninja ] || cmake -S . -B build -G Ninja
cmake --build build --parallel "$(nproc)" --target "${@:-all}"
