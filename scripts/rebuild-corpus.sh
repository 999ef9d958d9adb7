#!/usr/bin/env bash
# Writes corpus/ again: the seed programs that `passfuzz run` starts from.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -f corpus/*.mlir
for generator in tosa affine linalg vector; do
  build/bin/passfuzz gen --generator "$generator" --seed 1 --count 20 -o corpus
done
