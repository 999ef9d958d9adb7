//===- example-target.cpp - A libFuzzer target with the example in it -----===//

#include "Example.h"
#include "Model.h"

#include "passfuzz/fuzz/Standalone.h"

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  example::registerPasses();
  return passfuzz::initializeStandalone(argc, argv, mlir::DialectRegistry(),
                                        example::registerModel);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return passfuzz::testOneInput(data, size);
}
