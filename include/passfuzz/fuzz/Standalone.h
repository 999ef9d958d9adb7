//===- Standalone.h - passfuzz as an ordinary libFuzzer target --*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_STANDALONE_H
#define PASSFUZZ_FUZZ_STANDALONE_H

#include "passfuzz/Plugin.h"
#include "passfuzz/support/Basics.h"

#include "mlir/IR/DialectRegistry.h"

namespace passfuzz {

/// The body of `LLVMFuzzerInitialize`, for a target that runs in one process
/// and aborts on a finding; `testOneInput` is the rest of it. Register your own
/// passes first. The binary's name and the flags that start with two dashes say
/// what to fuzz: see docs/ci.md. Exits with 2 if they are wrong. `models`
/// may say what your ops mean.
int initializeStandalone(int *argc, char ***argv,
                         const DialectRegistry &dialects = DialectRegistry(),
                         RegisterModels models = nullptr);

/// The body of `LLVMFuzzerTestOneInput`.
int testOneInput(const uint8_t *data, size_t size);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_STANDALONE_H
