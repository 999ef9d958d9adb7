#!/bin/bash
# Unpacks Debian's mlir-opt of another MLIR version, for --opt-tool, and prints
# its path. Nothing is installed: two versions of libmlir cannot be, and this
# needs no root.
set -euo pipefail

if [[ $# != 2 || ! $1 =~ ^[0-9]+$ ]]; then
  echo "usage: $0 VERSION FOLDER    (for example: 19 build/mlir-19)" >&2
  exit 2
fi
version=$1
mkdir -p "$2"
folder=$(realpath "$2")
tool=$folder/usr/lib/llvm-$version/bin/mlir-opt

if ! "$tool" --version &>/dev/null; then
  downloads=$(mktemp -d)
  trap 'rm -rf "$downloads"' EXIT
  (cd "$downloads" &&
    apt-get download "mlir-$version-tools" "libmlir-$version" "libllvm$version") >&2
  for package in "$downloads"/*.deb; do
    dpkg -x "$package" "$folder"
  done
  # mlir-opt looks for its libraries in ../lib, and the package puts LLVM's elsewhere.
  ln -sfr "$folder"/usr/lib/*-linux-*/libLLVM*.so.* "$folder/usr/lib/llvm-$version/lib/"
  "$tool" --version >&2
fi
echo "$tool"
