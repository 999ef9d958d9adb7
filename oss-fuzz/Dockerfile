# Copyright 2026 The passfuzz authors
#
# Under the Apache License, Version 2.0, with the LLVM exception: see LICENSE and
# http://www.apache.org/licenses/LICENSE-2.0
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y ninja-build zip
RUN git clone --depth 1 --branch release/22.x https://github.com/llvm/llvm-project.git
RUN git clone --depth 1 --branch 20220623.1 https://github.com/abseil/abseil-cpp.git
# The main_repo of project.yaml.
RUN git clone --depth 1 https://example.org/passfuzz.git passfuzz
RUN echo 'exec "$SRC/passfuzz/oss-fuzz/build.sh"' > $SRC/build.sh
WORKDIR $SRC/passfuzz
