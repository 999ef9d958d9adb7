# Building LLVM takes hours, too long for a pull request, so this takes packages.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ADD https://apt.llvm.org/llvm-snapshot.gpg.key /etc/apt/trusted.gpg.d/apt.llvm.org.asc
RUN chmod a+r /etc/apt/trusted.gpg.d/apt.llvm.org.asc && \
    echo 'deb https://apt.llvm.org/noble/ llvm-toolchain-noble-22 main' \
      > /etc/apt/sources.list.d/llvm.list && \
    apt-get update && \
    apt-get install -y ninja-build zip libabsl-dev libmlir-22-dev mlir-22-tools llvm-22-dev \
      bolt-22 libbolt-22-dev
COPY . $SRC/passfuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/passfuzz
