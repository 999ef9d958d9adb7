//===- ScriptParts.h - What every repro.sh has ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_SCRIPTPARTS_H
#define PASSFUZZ_TRIAGE_REPRO_SCRIPTPARTS_H

#include "oracle/jit/SharedLibraries.h"
#include "support/Process.h"
#include "triage/repro/Driver.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// Fills fresh memory and overwrites freed memory, so that reading either shows
/// every time.
constexpr StringLiteral heapSettings =
    "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=90";

/// Fills in the Mustache template `body`, and puts before it the lines that set
/// `$bin`, `$lib`, `$tool`, `$program`, `$plugins` and `$log`, and define
/// `give_up`. In `body`, the line `{{>runs}}` defines `run SIDE LOWERED`, and
/// the line `{{>table}}` prints how the `sides` of `data` have fared, and sets
/// `$shows` to 1 if its `faultySide` is wrong. `{{>rows}}` is `{{>runs}}`
/// without `run`.
std::string renderScript(StringRef body, llvm::json::Object data,
                         StringRef optTool, ArrayRef<std::string> pluginFlags);

/// Adds what `{{>runs}}` needs, and `driver` for the body to link.
void addDriver(const Driver &driver, int optLevel, llvm::json::Object &data);

/// Those with which mlir-runner gives the same on any host.
std::string runnerFlags(int optLevel);

/// Those that give it the user's `libraries`, each after a space. What is
/// linked of an archive gets a name that starts with `stem`.
std::string libraryFlags(ArrayRef<SharedLibrary> libraries, StringRef stem);

/// Runs the repro.sh at `path`.
Finished runScript(StringRef path);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_SCRIPTPARTS_H
