#!/bin/bash
# Copyright 2026 The passfuzz authors
#
# Under the Apache License, Version 2.0, with the LLVM exception: see LICENSE and
# http://www.apache.org/licenses/LICENSE-2.0
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

# Builds the targets of targets.txt into $OUT, as OSS-Fuzz and ClusterFuzzLite ask.
# With $SRC/llvm-project it builds MLIR and Abseil too, with $CXXFLAGS. Without,
# it takes the packaged ones, and edge counters from BOLT.
set -euo pipefail

project=$(realpath "$(dirname "$0")/..")
jobs=${JOBS:-$(nproc)}
# TableGen leaks, and so does passfuzz, on purpose, after a pass has failed.
export ASAN_OPTIONS=detect_leaks=0

case ${SANITIZER:=address} in
  address) llvm_sanitizer=Address ;;
  undefined) llvm_sanitizer=Undefined ;;
  coverage | introspector | none) llvm_sanitizer= ;;
  *)
    echo "error: SANITIZER=$SANITIZER is not supported: it cannot see into compiled programs" >&2
    exit 1
    ;;
esac

# The build type None adds nothing to $CXXFLAGS.
configure() { cmake -G Ninja -DCMAKE_BUILD_TYPE=None "$@"; }

if [[ -d $SRC/llvm-project ]]; then
  configure -S "$SRC/abseil-cpp" -B "$WORK/abseil" -DCMAKE_CXX_STANDARD=20 \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$WORK/prefix"
  ninja -C "$WORK/abseil" -j"$jobs" install
  configure -S "$SRC/llvm-project/llvm" -B "$WORK/llvm" -DLLVM_ENABLE_PROJECTS=mlir \
    -DLLVM_TARGETS_TO_BUILD=X86 -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_ENABLE_RTTI=ON \
    -DLLVM_INCLUDE_TESTS=OFF -DLLVM_NO_DEAD_STRIP=ON -DLLVM_USE_LINKER=lld \
    -DLLVM_USE_SANITIZER="$llvm_sanitizer" -DLLVM_ENABLE_{ZLIB,ZSTD,LIBXML2,LIBEDIT}=OFF
  ninja -C "$WORK/llvm" -j"$jobs" llvm-libraries mlir-libraries mlir_c_runner_utils
  # A build that measures source coverage has no edge counters.
  [[ $CXXFLAGS == *fuzzer-no-link* ]] && coverage=sancov || coverage=none
  mlir=(-DPASSFUZZ_COVERAGE="$coverage" -DMLIR_DIR="$WORK/llvm/lib/cmake/mlir"
    -DCMAKE_PREFIX_PATH="$WORK/prefix")
else
  # The packages were built with libstdc++.
  CXXFLAGS=${CXXFLAGS//-stdlib=libc++/}
  mlir=(-DPASSFUZZ_COVERAGE=bolt)
fi

# An old-style run path also serves the libraries that our libraries need.
build=$WORK/passfuzz
configure -S "$project" -B "$build" "${mlir[@]}" -DPASSFUZZ_TESTS=OFF -DPASSFUZZ_WERROR=OFF \
  -DPASSFUZZ_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
  -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags
ninja -C "$build" -j"$jobs"

# The machines that run the targets have little more than the C library.
mkdir -p "$OUT/lib"
runner=$(sed -n 's/^MLIR_DIR:[A-Z]*=//p' "$build/CMakeCache.txt")/../../libmlir_c_runner_utils.so
cp "$runner" "$OUT/lib/"
for file in "$runner" "$build/bin/passfuzz-fuzzer"; do
  ldd "$file" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\.so/ { print $1, $3 }' |
    while read -r name path; do cp "$path" "$OUT/lib/$name"; done
done

rm -rf "$OUT/known"
for finding in "$project"/crashes/*/finding.json; do
  [[ -f $finding ]] || continue
  folder=$(dirname "$finding")
  install -Dm644 -t "$OUT/known/$(basename "$folder")" "$finding" "$folder/repro.mlir"
done

grep -v '^#' "$project/oss-fuzz/targets.txt" | while read -r generator pass; do
  target=$OUT/passfuzz-fuzzer--$generator-$pass
  ln -f "$build/bin/passfuzz-fuzzer" "$target" 2>/dev/null ||
    cp "$build/bin/passfuzz-fuzzer" "$target"
  cp "$project/oss-fuzz/target.options" "$target.options"

  # A short campaign gives cases of this very target. Status 1 is a finding.
  campaign=$WORK/seeds/$generator-$pass
  rm -rf "$campaign" "${target}_seed_corpus.zip"
  "$build/bin/passfuzz" run --generator "$generator" --pass "$pass" --out "$campaign" \
    --runs "${SEED_RUNS:-300}" --time 2m --jobs 1 --seed 1 --screen \
    --fail-if-untested=false </dev/null || [[ $? == 1 ]]
  zip -qjr "${target}_seed_corpus.zip" "$campaign/corpus" || [[ $? == 12 ]] # Nothing to add.
done
