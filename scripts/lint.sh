#!/usr/bin/env bash
# Checks the format of all code, lints it, and type-checks the Python source.
# The compiler, with warnings as errors, is the type checker for C++.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh passfuzz_pch
# Findings are output of passfuzz, kept as it wrote them.
files() { git ls-files -z -- "$@" ':!crashes' ':!tests/cli/Inputs'; }

files '*.cpp' '*.h' '*.c' | xargs -0 clang-format-22 --dry-run --Werror
scripts/check-layout.sh
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 flake8 --max-line-length 100
files '*.py' ':!tests' | xargs -0 mypy --strict --cache-dir build/mypy
files '*.cpp' | xargs -0 scripts/tidy.py
echo "Lint is clean."
