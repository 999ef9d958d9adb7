# Runs the targets of .clusterfuzzlite/ for ten minutes. Copy this to
# .github/workflows/ of passfuzz's repository, or of a fork.
name: ClusterFuzzLite

on:
  pull_request:

permissions: read-all

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: code-change
          fuzz-seconds: 600
          sanitizer: address
