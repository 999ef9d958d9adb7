#!/usr/bin/env bash
# Installs the Debian 12 packages that are missing for building, testing and linting.
# With --all, also those for profiling, for viewing the HTML report and for the Flang example.
set -euo pipefail

packages=(
  # Building
  clang-22 lld-22 libclang-rt-22-dev llvm-22-dev libmlir-22-dev mlir-22-tools
  bolt-22 libbolt-22-dev libabsl-dev zlib1g-dev cmake ninja-build ccache python3
  # Running OpenMP programs
  libomp-22-dev
  # Testing and packaging
  libgtest-dev libgmock-dev llvm-22-tools procps git patch zip file dpkg-dev mlir-19-tools
  # Linting
  clang-format-22 clang-tidy-22 shellcheck flake8 mypy
)
[ "${1:-}" != --all ] || packages+=(linux-perf patchelf chromium fonts-dejavu-core flang-22 libflang-22-dev)

if ! command -v dpkg-query >/dev/null; then
  echo "This script needs Debian. Elsewhere, install the equivalents of: ${packages[*]}" >&2
  exit 1
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [ "$status" = installed ] || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing ${missing[*]}"
as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo)
# One unreachable source should not stop an install from the others.
"${as_root[@]}" apt-get update --quiet || true
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
