//===- Lowering.h - The passes between a program and LLVM -------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_LOWERING_H
#define PASSFUZZ_ORACLE_LOWERING_H

#include "passfuzz/Registry.h"
#include "support/CaseFile.h"

#include <map>

/// A step is taken only if the program has ops that need it: each pass in a
/// baseline is one more that could be at fault.
namespace passfuzz {

/// The passes that take `module` to `stage`.
Pipeline passesToStage(ModuleOp module, Stage stage);

/// Calls `run` with each pass that `module` still needs on its way to the LLVM
/// dialect, until it fails. `run` must apply the pass to `module`.
LogicalResult
forEachLoweringPass(ModuleOp module,
                    function_ref<LogicalResult(const PassCall &)> run);

/// The schedule that a lowering pass needs beside the program; mostly empty.
StringRef loweringScheduleOf(const Registry &registry, const PassCall &call);

/// `lowering` as stock tools run it: each schedule is first loaded from a file
/// in the current folder. Adds those files to `files`, by name.
Pipeline preloadSchedules(const Registry &registry, ArrayRef<PassCall> lowering,
                          std::map<std::string, StringRef> &files);

/// Every pass without a schedule that `forEachLoweringPass` may ask for.
Pipeline allLoweringPasses(const Registry &registry);

/// The passes of two lowerings, in an order that suits both.
Pipeline mergeLowerings(const Registry &registry, ArrayRef<PassCall> first,
                        ArrayRef<PassCall> second);

/// The first op that LLVM IR has no translation for, or null.
Operation *findUnlowered(ModuleOp module);

/// The case file of `module` and `setup`.
inline std::string printCase(ModuleOp module, const Setup &setup) {
  return printCase(module, setup, passesToStage(module, setup.stage));
}

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_LOWERING_H
