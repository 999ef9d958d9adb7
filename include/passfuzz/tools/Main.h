//===- Main.h - The passfuzz command line, as a library ---------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_MAIN_H
#define PASSFUZZ_TOOLS_MAIN_H

#include "passfuzz/Plugin.h"

#include "mlir/IR/DialectRegistry.h"

namespace passfuzz {

/// The whole of `passfuzz`, in the manner of `MlirOptMain`: register your
/// passes, put your dialects in `dialects`, and return this from `main`. The
/// upstream dialects and passes are always there. `models` may say what your
/// ops mean. Call it once.
int passfuzzMain(
    int argc, char **argv,
    const mlir::DialectRegistry &dialects = mlir::DialectRegistry(),
    RegisterModels models = nullptr);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_MAIN_H
