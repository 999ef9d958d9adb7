# Copyright 2026 The passfuzz authors
#
# Under the Apache License, Version 2.0, with the LLVM exception: see LICENSE and
# http://www.apache.org/licenses/LICENSE-2.0
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

# Fill in the three addresses before proposing this to OSS-Fuzz.
homepage: https://example.org/passfuzz
main_repo: https://example.org/passfuzz.git
primary_contact: maintainer@example.org
language: c++
base_os_version: ubuntu-24-04
# The custom mutator and the extra counters are libFuzzer's.
fuzzing_engines:
  - libfuzzer
# Compiled programs run in the process, and MemorySanitizer cannot see their stores.
sanitizers:
  - address
architectures:
  - x86_64
