#!/bin/bash
# Unpacks Debian's mlir-opt of another MLIR version, for --opt-tool, and prints
# its path. Nothing is installed: two versions of libmlir cannot be, and this
# needs no root.
set -euo pipefail

if [[ $# -lt 2 || ! $1 =~ ^[0-9]+$ ]]; then
  echo "usage: $0 VERSION FOLDER [SUITE...]" >&2
  echo "for example: 19 build/mlir-19, or 24 build/mlir-24 sid experimental" >&2
  exit 2
fi
version=$1
mkdir -p "$2"
folder=$(realpath "$2")
suites=("${@:3}")
lib=$folder/usr/lib/llvm-$version/lib
tool=$folder/usr/lib/llvm-$version/bin/mlir-opt

# Downloads the tool and every library that it needs from other suites than this machine's.
download_from_suites() {
  mkdir -p lists/partial partial
  printf 'deb http://deb.debian.org/debian %s main\n' "${suites[@]}" >sources.list
  local apt=(apt-get -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts=/dev/null
    -o Dir::State::lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD"
    -o Dir::Cache::archives="$PWD" -o Debug::NoLocking=true)
  "${apt[@]}" update
  "${apt[@]}" install --yes --download-only --no-install-recommends "mlir-$version-tools"
}

if ! "$tool" --version &>/dev/null; then
  downloads=$(mktemp -d)
  trap 'rm -rf "$downloads"' EXIT
  cd "$downloads"
  if ((${#suites[@]})); then
    download_from_suites
  else
    apt-get download "mlir-$version-tools" "libmlir-$version" "libllvm$version"
  fi >&2
  for package in *.deb; do
    dpkg -x "$package" "$folder"
  done
  # The tool and LLVM look for their libraries in ../lib, and the packages put most elsewhere.
  ln -sfr "$folder"/usr/lib/*-linux-*/*.so.* "$lib/"
  # Another suite's libc needs its own loader.
  if ((${#suites[@]})); then
    patchelf --set-interpreter "$lib"/ld-linux-*.so.* --force-rpath --set-rpath "$lib" "$tool"
  fi
  "$tool" --version >&2
fi
echo "$tool"
