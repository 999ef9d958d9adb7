#!/usr/bin/env bash
# Builds and runs the tests. Arguments go to ctest, as in `-R oracle`.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
