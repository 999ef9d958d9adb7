# Checks a pull request against its base. Copy this to .github/workflows/ of your
# repository, and set the variables below.
name: Check my patch

on: pull_request

permissions:
  contents: read
  security-events: write

env:
  PASSFUZZ_URL: https://example.org/passfuzz.git
  PASSFUZZ_TAG: main
  TOOL: fx-opt
  TESTS: test
  LOWERING: convert-fx-to-arith

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates
      # GitHub checks out the merge of the request, whose first parent is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2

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

      - name: Build the tool, with and without the patch
        env:
          CC: clang-22
          CXX: clang++-22
        run: |
          git config --global --add safe.directory "$PWD"
          git worktree add /tmp/base HEAD^1
          for source in . /tmp/base; do
            cmake -S "$source" -B "$source/build" -G Ninja
            cmake --build "$source/build" --target "$TOOL"
          done
      - name: Check
        run: >
          git diff HEAD^1 | /opt/passfuzz/bin/passfuzz check "$TESTS" --diff - --time 2m
          --opt-tool "build/$TOOL" --since "/tmp/base/build/$TOOL" --lower "$LOWERING"
          --sarif check.sarif
      - uses: github/codeql-action/upload-sarif@v3
        if: always() && hashFiles('check.sarif') != ''
        with:
          sarif_file: check.sarif
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings
          path: passfuzz-out/crashes
