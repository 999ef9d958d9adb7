//===- passfuzz-fuzzer.cpp - The libFuzzer target -------------------------===//

#include "passfuzz/fuzz/Standalone.h"

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  return passfuzz::initializeStandalone(argc, argv);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return passfuzz::testOneInput(data, size);
}
