# Fuzzes a pass for ten minutes, and uploads what it finds. Copy this to
# .github/workflows/ of the pass's repository, and set the variables below.
name: Fuzz my pass

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  PASSFUZZ_URL: https://example.org/passfuzz.git
  PASSFUZZ_TAG: main
  PLUGIN: build/libExamplePlugin.so
  PASS: example-reduce-strength

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates
      - uses: actions/checkout@v4

      - name: Fetch passfuzz and what it needs
        id: passfuzz
        run: |
          git clone --depth 1 --branch "$PASSFUZZ_TAG" "$PASSFUZZ_URL" /opt/passfuzz-source
          /opt/passfuzz-source/scripts/setup.sh
          echo "key=$(git -C /opt/passfuzz-source rev-parse HEAD)-$(llvm-config-22 --version)" >> "$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v4
        id: installed
        with:
          path: /opt/passfuzz
          key: passfuzz-${{ steps.passfuzz.outputs.key }}
      - name: Build passfuzz
        if: steps.installed.outputs.cache-hit != 'true'
        run: |
          cmake -S /opt/passfuzz-source -B /tmp/passfuzz -G Ninja -DPASSFUZZ_TESTS=OFF
          cmake --build /tmp/passfuzz
          cmake --install /tmp/passfuzz --prefix /opt/passfuzz
      # Saved here, since a job that ends in a finding saves nothing by itself.
      - uses: actions/cache/save@v4
        if: steps.installed.outputs.cache-hit != 'true'
        with:
          path: /opt/passfuzz
          key: passfuzz-${{ steps.passfuzz.outputs.key }}

      - name: Build the plugin
        run: |
          CC=clang-22 CXX=clang++-22 cmake -B build -G Ninja -DCMAKE_PREFIX_PATH=/opt/passfuzz
          cmake --build build
      # A finding gives status 1, which fails the job. MLIR's own faults do not.
      - name: Fuzz
        run: >
          /opt/passfuzz/bin/passfuzz run --load-pass-plugin "$PLUGIN" --pass "$PASS"
          --known /opt/passfuzz/share/passfuzz/crashes --time 10m
          --fail-on under-test
      - name: Summarize
        if: always()
        run: /opt/passfuzz/bin/passfuzz report --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings
          path: passfuzz-out/crashes
